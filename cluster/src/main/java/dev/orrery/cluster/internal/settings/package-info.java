/** The settings under {@code orrery.cluster}, read and checked. Uses nothing of the cluster. */
@NullMarked
package dev.orrery.cluster.internal.settings;

import org.jspecify.annotations.NullMarked;
