/**
 * The journal's storage: rows in SQLite or PostgreSQL, the fence, and shared commits. It knows
 * nothing of services or of the application's types, and uses only JDBC and the settings.
 */
@NullMarked
package dev.orrery.internal.journal;

import org.jspecify.annotations.NullMarked;
