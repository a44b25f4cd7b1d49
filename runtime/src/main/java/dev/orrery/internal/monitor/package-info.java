/** The monitor thread. It only reads, through dispatch and services. */
@NullMarked
package dev.orrery.internal.monitor;

import org.jspecify.annotations.NullMarked;
