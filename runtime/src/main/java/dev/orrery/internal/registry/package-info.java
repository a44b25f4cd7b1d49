/** Finds the services, adapters and channels of this node by id. Uses messages. */
@NullMarked
package dev.orrery.internal.registry;

import org.jspecify.annotations.NullMarked;
