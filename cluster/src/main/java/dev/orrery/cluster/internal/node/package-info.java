/** Puts a clustered node together, and takes it apart. Uses everything below the admin port. */
@NullMarked
package dev.orrery.cluster.internal.node;

import org.jspecify.annotations.NullMarked;
