/**
 * Figures on a node's services, for the metrics and the console. They are taken from outside, by
 * walks and samples, so that a message pays nothing for them.
 */
@NullMarked
package dev.orrery.cluster.internal.sampling;

import org.jspecify.annotations.NullMarked;
