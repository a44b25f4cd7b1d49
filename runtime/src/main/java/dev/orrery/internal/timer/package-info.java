/** The timer wheel, and the thread that feeds it time. Uses only the lock. */
@NullMarked
package dev.orrery.internal.timer;

import org.jspecify.annotations.NullMarked;
