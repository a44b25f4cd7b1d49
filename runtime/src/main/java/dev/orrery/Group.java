package dev.orrery;

import java.util.List;

/**
 * Services anywhere in the cluster that share work. As a handle it gives each message to the next
 * member in turn; while there is none, messages wait as they do for a name. Any thread may call
 * these methods.
 *
 * @param <M> the protocol
 */
public interface Group<M> extends Handle<M> {
  /**
   * Adds a member until the registration is closed, or the member stops or becomes unreachable.
   * Joining twice is joining once.
   *
   * @throws IllegalArgumentException for the handle of a name, entity or group
   */
  Registration join(Handle<? super M> member);

  /**
   * A handle to the member that this key hashes to, the same from every node. A key moves only when
   * its member goes or a new member takes it.
   *
   * @throws IllegalArgumentException if the key holds half a surrogate pair
   */
  Handle<M> byKey(String key);

  /** Tells every member. With none, the message becomes a dead letter. */
  void broadcast(M message);

  /** The members that this node knows of now. */
  List<Handle<M>> members();
}
