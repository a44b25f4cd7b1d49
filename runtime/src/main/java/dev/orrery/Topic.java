package dev.orrery;

/**
 * Gives each message to every subscriber in the cluster, sending one copy per node. Any thread may
 * call these methods.
 *
 * @param <M> the protocol
 */
public interface Topic<M> {
  /**
   * Tells the subscribers that this node knows of, in each publisher's order. With none, the
   * message becomes a dead letter.
   */
  void publish(M message);

  /**
   * Subscribes until the registration is closed, or the subscriber stops or becomes unreachable.
   * Subscribing twice is subscribing once. Other nodes learn of it a moment later.
   *
   * @throws IllegalArgumentException for a group's handle
   */
  Registration subscribe(Handle<? super M> subscriber);
}
