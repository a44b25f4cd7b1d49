/**
 * Whole members on simulated threads, time, sockets and membership, which replay from a seed. It
 * stands behind {@link dev.orrery.cluster.testkit.TestCluster}, and uses everything below the admin
 * port. Only the thread that holds the {@link dev.orrery.cluster.internal.simulation.Scheduler}'s
 * baton may touch any of it.
 */
@NullMarked
package dev.orrery.cluster.internal.simulation;

import org.jspecify.annotations.NullMarked;
