/** The seam between a node and its cluster. Uses addresses and the public API. */
@NullMarked
package dev.orrery.internal.network;

import org.jspecify.annotations.NullMarked;
