/**
 * The journal's storage: rows in SQLite or PostgreSQL, the fence, and shared commits. It knows
 * nothing of services or of the application's types, and takes its threads and time from a {@link
 * dev.orrery.internal.dispatch.Machine}.
 */
@NullMarked
package dev.orrery.internal.journal;

import org.jspecify.annotations.NullMarked;
