/** The links' transport: Vert.x and its clustered event bus. Uses link and membership. */
@NullMarked
package dev.orrery.cluster.internal.bus;

import org.jspecify.annotations.NullMarked;
