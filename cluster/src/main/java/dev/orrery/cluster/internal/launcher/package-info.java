/** A node as a process: its settings, logs and signals. Uses everything else in the cluster. */
@NullMarked
package dev.orrery.cluster.internal.launcher;

import org.jspecify.annotations.NullMarked;
