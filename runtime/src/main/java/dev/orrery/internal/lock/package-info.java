/** A lock for critical sections of a few instructions. Uses nothing else of Orrery. */
@NullMarked
package dev.orrery.internal.lock;

import org.jspecify.annotations.NullMarked;
