/**
 * Decides which node runs each singleton and each shard, by leases from a majority of voters: those
 * of a fixed list, or those of the arbiter's charter. Uses the link, the arbiter, the directory and
 * the runtime's entities.
 */
@NullMarked
package dev.orrery.cluster.internal.placement;

import org.jspecify.annotations.NullMarked;
