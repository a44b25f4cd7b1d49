package dev.orrery.cluster.internal.link;

import java.nio.ByteBuffer;

/**
 * A state machine on top of the links. Every method runs on the link's thread and must not block.
 * Listeners hear each event in the order of their {@link Subsystem}s, and never hear of their own
 * node.
 */
public interface LinkListener {
  /** An epoch has begun with a member. It comes before anything from that peer. */
  default void up(Peer peer) {}

  /** The peer will leave. At most once in an epoch, and straight after {@link #up} if known. */
  default void leaving(Peer peer) {}

  /** The epoch has ended. The same process may come up again, as another {@link Peer}. */
  default void down(Peer peer) {}

  /** Takes what the peer gave to {@link Peer#send}. The buffer is not kept. */
  default void receive(Peer peer, ByteBuffer note) {}

  /** Takes what the peer gave to {@link Peer#signal}. The buffer is not kept. */
  default void signalled(Peer peer, ByteBuffer signal) {}

  /** Called many times a second, with the clock's reading. */
  default void tick(long nowNanos) {}
}
