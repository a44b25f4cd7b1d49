/**
 * Decides which node runs each singleton and each shard, by leases from a majority of fixed voters.
 * Uses the link, the directory and the runtime's entities.
 */
@NullMarked
package dev.orrery.cluster.internal.placement;

import org.jspecify.annotations.NullMarked;
