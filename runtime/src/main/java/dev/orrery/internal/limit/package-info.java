/**
 * What keeps an overloaded node whole: its budget of bytes, limits on logging, and the record of a
 * thread that cannot go on. Uses nothing else of Orrery.
 */
@NullMarked
package dev.orrery.internal.limit;

import org.jspecify.annotations.NullMarked;
