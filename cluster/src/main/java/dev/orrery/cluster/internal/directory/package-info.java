/** Copies each node's listings to its peers. Uses the links. */
@NullMarked
package dev.orrery.cluster.internal.directory;

import org.jspecify.annotations.NullMarked;
