/**
 * The arbiter: one versioned record outside the cluster, and the charter that it holds. Placement
 * decides by it who votes, and members find each other through it. Uses only the settings.
 */
@NullMarked
package dev.orrery.cluster.internal.arbiter;

import org.jspecify.annotations.NullMarked;
