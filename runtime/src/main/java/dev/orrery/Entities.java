package dev.orrery;

/**
 * The entities of one type: services addressed by id, each started by its first message on the node
 * that holds its shard.
 *
 * @param <M> the protocol
 */
public interface Entities<M> {
  /**
   * The handle of one entity, from any thread. It starts nothing.
   *
   * @throws IllegalArgumentException unless the id has 1 to 1,024 characters, without half a
   *     surrogate pair
   */
  Handle<M> get(String id);
}
