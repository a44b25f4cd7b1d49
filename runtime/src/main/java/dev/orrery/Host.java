package dev.orrery;

import java.util.function.Function;

/**
 * Offers a node as the home of singletons and entities, which every node then reaches through
 * {@link Node#lookup} and {@link Node#entities}. Any thread may call these methods.
 */
public interface Host {
  /** The node that is offered. Every host of Orrery's has one. */
  default Node node() {
    throw new UnsupportedOperationException(getClass().getName() + " does not implement node()");
  }

  /**
   * Keeps one instance running among the nodes that call this, and returns the name's handle.
   *
   * @throws IllegalStateException if this node already hosts the key, or is closed
   */
  <M> Handle<M> singleton(Key<M> key, Spec<M> spec, Hosting hosting);

  /**
   * Shares the entities of a type among the nodes that call this.
   *
   * @param specs gives the spec for an id when its entity starts; it runs on a worker
   * @throws IllegalStateException if this node already hosts the type, or is closed
   */
  <M> Entities<M> entities(Key<M> type, Function<String, Spec<M>> specs, Hosting hosting);
}
