package dev.orrery.cluster.internal.link;

import dev.orrery.cluster.internal.settings.LinkSettings;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.network.Capability;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;

/** This node's end of every link: what they all share. Only the link's thread changes it. */
final class Local {
  private static final int HEARTBEATS_IN_A_TIMEOUT = 8;

  final String name;
  final long incarnation;
  final LinkSettings settings;
  final long failureNanos;
  final long heartbeatNanos;
  final Executor loop;
  final Transport transport;
  final Listeners listeners;
  final ByteBuffer scratch = ByteBuffer.allocate(Frame.MAX_BYTES);

  /** Time, without this node's own pauses: they say nothing about a peer. */
  volatile long awakeNanos;

  Budget.Account account = new Budget(Long.MAX_VALUE).of(Budget.Use.LINKS);
  long capabilities = Capability.all();
  volatile boolean leaving;
  boolean closing;

  /** One count for all links, so a link that was forgotten never begins with a used number. */
  private long highestEpoch;

  Local(String name, long incarnation, LinkSettings settings, Executor loop, Transport transport) {
    this.name = name;
    this.incarnation = incarnation;
    this.settings = settings;
    this.failureNanos = settings.failureTimeout().toNanos();
    this.heartbeatNanos = failureNanos / HEARTBEATS_IN_A_TIMEOUT;
    this.loop = loop;
    this.transport = transport;
    this.listeners = new Listeners(() -> awakeNanos, name);
  }

  long nextEpoch() {
    return ++highestEpoch;
  }

  void sawEpoch(long epoch) {
    highestEpoch = Math.max(highestEpoch, epoch);
  }

  int flags() {
    return (leaving ? Frame.LEAVING : 0) | (closing ? Frame.CLOSING : 0);
  }
}
