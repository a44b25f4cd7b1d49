/**
 * Singletons and entities on one node: the handles that reach them, and the shards that run them.
 * Which node runs what is left to a {@link dev.orrery.internal.entity.Placer}. Uses services, names
 * and what they use.
 */
@NullMarked
package dev.orrery.internal.entity;

import org.jspecify.annotations.NullMarked;
