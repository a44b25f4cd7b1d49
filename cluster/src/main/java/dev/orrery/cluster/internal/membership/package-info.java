/** Who is in the cluster, as Hazelcast tells it. Uses the settings and the arbiter. */
@NullMarked
package dev.orrery.cluster.internal.membership;

import org.jspecify.annotations.NullMarked;
