/** Who is in the cluster, as Hazelcast tells it. Uses the cluster's settings. */
@NullMarked
package dev.orrery.cluster.internal.membership;

import org.jspecify.annotations.NullMarked;
