package dev.orrery.cluster.internal.link;

import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.network.Capability;

/** A member during one epoch of its link. Once that has ended, what is sent here is dropped. */
public final class Peer {
  private final Link link;
  private final Profile profile;
  private volatile boolean leaving;
  private String ending = "";
  private long silentAtEndNanos;

  Peer(Link link, Profile profile) {
    this.link = link;
    this.profile = profile;
  }

  public Profile profile() {
    return profile;
  }

  public NodeId id() {
    return profile.id();
  }

  /** Whether it announced that. One that announced nothing is release 0.1.0. */
  public boolean has(Capability capability) {
    return link.has(capability);
  }

  /** Whether it has said that it will leave. */
  public boolean isLeaving() {
    return leaving;
  }

  /**
   * Puts a note in the ordered stream, behind every parcel already given to this link by any
   * thread. It arrives once, or the epoch ends. Any thread may call; the array must not change.
   */
  public void send(Subsystem subsystem, byte[] note) {
    link.send(new Note(this, subsystem, note));
  }

  /**
   * Sends at once, past the stream and its window. A signal may be lost, repeated or overtaken.
   * Only the link's thread may call.
   *
   * @throws IllegalArgumentException if it is over 64 KiB
   */
  public void signal(Subsystem subsystem, byte[] signal) {
    if (signal.length > Frame.MAX_SIGNAL_BYTES) {
      throw new IllegalArgumentException("A signal cannot have " + signal.length + " bytes");
    }
    link.signal(this, subsystem, signal);
  }

  /**
   * How long nothing has come from it, not counting this node's own pauses. On the link's thread.
   */
  public long silentNanos() {
    return ending.isEmpty() ? link.silentNanos() : silentAtEndNanos;
  }

  /** As {@link Transport#isRefusedBy}: a hint that it has died, and no proof. */
  public boolean isRefused() {
    return link.isRefused();
  }

  /** Why the epoch ended, from {@link LinkListener#down} on. */
  public String ending() {
    return ending;
  }

  void markEnded(String why, long silentNanos) {
    silentAtEndNanos = silentNanos;
    ending = why;
  }

  void markLeaving() {
    leaving = true;
  }

  @Override
  public String toString() {
    return profile.toString();
  }
}
