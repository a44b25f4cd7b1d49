package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.link.Peer;
import dev.orrery.cluster.internal.placement.Message.Flush;
import dev.orrery.cluster.internal.placement.Offers.Host;
import dev.orrery.internal.address.NodeId;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Judges which peers are dead, and which only paused, before their links end. That only ever
 * decides who tries, and when.
 */
final class Suspicions {
  /** A peer that was heard this recently is alive, whatever became of a connection to it. */
  private static final long RECENT_NANOS = 400_000_000;

  /** No hand-over has this id, so it only draws an answer. */
  private static final Flush PROBE = new Flush(0);

  private final NodeId self;
  private final Times times;
  private final Peers peers;
  private final Offers offers;

  /** A host that has missed two renewals may be paused. */
  private final long pauseNanos;

  private long reviewedAt;
  private long pauseSeenAt;

  Suspicions(NodeId self, Times times, Peers peers, Offers offers, long now) {
    this.self = self;
    this.times = times;
    this.peers = peers;
    this.offers = offers;
    this.pauseNanos = Math.max(RECENT_NANOS, 2 * times.renewalNanos());
    this.reviewedAt = now;
    this.pauseSeenAt = now - pauseNanos;
  }

  /** Looks at each peer, and tells whether any has come under suspicion or out of it. */
  boolean review(long now) {
    if (now - reviewedAt >= pauseNanos) {
      pauseSeenAt = now;
    }
    reviewedAt = now;
    boolean changed = false;
    for (Peer peer : peers.all()) {
      Host host = offers.get(peer.id());
      if (host != null && host.agrees) {
        probe(peer, host, now);
        changed |= judge(peer, host, now);
      }
    }
    return changed;
  }

  /** Whether this node or a holder is paused, or just was. Only a voter hears enough to tell. */
  boolean seesPause() {
    return reviewedAt - pauseSeenAt < pauseNanos;
  }

  /** A link also ends when a new process has taken the old one's address. */
  boolean mayBePaused(NodeId process) {
    Peer peer = peers.get(process);
    return peer == null ? process.equals(self) : !refuses(peer);
  }

  /** An idle peer's heartbeats follow its own failure timeout, which may be far longer. */
  private void probe(Peer peer, Host host, long now) {
    // A little later than a heartbeat is due under the default settings.
    long overdueNanos = times.silenceNanos() * 4 / 15;
    if (peer.silentNanos() >= overdueNanos && now - host.probedAt >= overdueNanos) {
      host.probedAt = now;
      peers.send(List.of(peer.id()), PROBE);
    }
  }

  private boolean judge(Peer peer, Host host, long now) {
    String suspicion = suspicionOf(peer);
    if (suspicion == null && !host.held.isEmpty() && peer.silentNanos() >= pauseNanos) {
      pauseSeenAt = now;
    }
    if ((suspicion == null) == (host.suspicion == null)) {
      return false;
    }
    offers.suspect(host, suspicion, now - peer.silentNanos());
    return true;
  }

  private @Nullable String suspicionOf(Peer peer) {
    if (refuses(peer)) {
      return peer.id() + " refuses connections";
    }
    return peer.silentNanos() < times.silenceNanos()
        ? null
        : peer.id()
            + " was silent for "
            + TimeUnit.NANOSECONDS.toMillis(times.silenceNanos())
            + " ms";
  }

  private static boolean refuses(Peer peer) {
    return peer.silentNanos() >= RECENT_NANOS && peer.isRefused();
  }
}
