package dev.orrery.cluster.internal.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.network.Capability;
import dev.orrery.internal.network.Parcel;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Begins and ends the epochs with one other node. Any thread may {@link #send} and read {@link
 * #stats}; the rest is for the link's thread.
 *
 * <p>Both sides say hello with the highest epoch they know. A side is up once the other says that
 * it has heard it in that epoch, so a path that works only one way never counts.
 */
final class Link {
  private static final Logger LOG = LoggerFactory.getLogger(Links.class);
  private static final long HELLO_NANOS = 200_000_000;

  /** While a former member is remembered, parcels for it fail at once. */
  private static final long REMEMBER_NANOS = 600_000_000_000L;

  private final NodeId id;
  private final Local local;
  private final Outbox outbox;
  private final Counters counters = new Counters();
  private volatile LinkState state = LinkState.CONNECTING;
  private volatile @Nullable Profile member;

  /** Those that both nodes announced. They hold for as long as the peer's process lives. */
  private volatile long capabilities;

  private @Nullable Epoch epoch;
  private long epochNumber;
  private boolean heard;
  private boolean warned;

  /** When the state was entered or, while up, when the peer was last heard. */
  private long sinceNanos;

  private long helloAtNanos;
  private long unlinkedSinceNanos;

  Link(NodeId id, Local local) {
    this.id = id;
    this.local = local;
    this.sinceNanos = local.awakeNanos;
    Runnable flush = this::flush;
    this.outbox =
        new Outbox(
            id, local.settings.outboxBytes(), local.account, () -> local.loop.execute(flush));
  }

  void send(Parcel parcel) {
    outbox.offer(parcel);
  }

  boolean has(Capability capability) {
    return capability.isIn(capabilities);
  }

  void signal(Peer peer, Subsystem subsystem, byte[] signal) {
    if (epoch != null && epoch.peer == peer) {
      epoch.sendSignal(subsystem, signal);
    }
  }

  void admit(Profile profile) {
    if (state != LinkState.CLOSED) {
      member = profile;
      epochNumber = local.nextEpoch();
      unlinkedSinceNanos = local.awakeNanos;
      connect();
      sayHello();
    }
  }

  void expel() {
    member = null;
    end(LinkState.DOWN, id + " is no longer a member");
  }

  void receive(ByteBuffer in) throws BadFrameException {
    Profile sender = member;
    if (sender == null || state == LinkState.CLOSED) {
      return;
    }
    counters.bytesReceived.addAndGet(in.remaining());
    int version = Byte.toUnsignedInt(in.get(0));
    if (version != Frame.VERSION) {
      warnOnce("it speaks wire version " + version + " and this node " + Frame.VERSION);
      return;
    }
    Frame frame = Frame.read(in);
    long epochsBefore = counters.epochs.get();
    if (frame.kind() == Frame.HELLO) {
      greet(sender, frame, in);
    } else if (frame.epoch() == epochNumber && heard) {
      take(epoch != null ? epoch : begin(sender), frame, in);
    }
    if (frame.kind() == Frame.GOODBYE) {
      end(LinkState.CLOSED, id + " has left the cluster");
    } else if (counters.epochs.get() != epochsBefore) {
      flush();
    }
    closeIfSettled();
  }

  /** Returns whether the link is still worth keeping. */
  boolean tick() {
    long waitedNanos = local.awakeNanos - sinceNanos;
    if (epoch != null) {
      if (waitedNanos >= local.failureNanos) {
        end(LinkState.DOWN, id + " was silent for " + local.failureNanos / 1_000_000 + " ms");
      } else if (waitedNanos >= local.failureNanos / 4 && isRefused()) {
        // Hazelcast can take its whole timeout to remove members that died with the oldest one.
        end(LinkState.DOWN, id + " is silent, and its bus port is closed");
      } else {
        epoch.tick();
        if (!outbox.isEmpty()) {
          // Its writer may have had no memory left to wake this thread with.
          flush();
        }
        closeIfSettled();
      }
    } else if (member != null && state != LinkState.CLOSED) {
      keepCalling(member, waitedNanos);
    } else if (state == LinkState.CONNECTING && waitedNanos >= local.failureNanos / 2) {
      // A handle can come by way of a third node before its own node's membership does.
      end(LinkState.DOWN, id + " is not a member");
    } else if (member == null && waitedNanos >= REMEMBER_NANOS) {
      outbox.retire();
      return false;
    }
    return true;
  }

  /** Tells the peer at once that this node's flags have changed. */
  void announceFlags() {
    if (epoch != null) {
      epoch.flush();
      epoch.sendStatus(Frame.WAITING);
    }
    closeIfSettled();
  }

  /** Ends the link for good, whatever is still on its way. */
  void close() {
    if (epoch != null) {
      epoch.sendGoodbye();
    }
    boolean failed = local.listeners.health.failure() != null;
    end(LinkState.CLOSED, local.name + (failed ? " has failed" : " has left the cluster"));
  }

  LinkState state() {
    return state;
  }

  Optional<LinkStats> stats() {
    return Optional.ofNullable(member)
        .map(
            profile ->
                new LinkStats(
                    profile,
                    state,
                    counters.epochs.get(),
                    counters.messagesSent.get(),
                    counters.messagesReceived.get(),
                    counters.bytesSent.get(),
                    counters.bytesReceived.get(),
                    counters.resends.get(),
                    outbox.queuedBytes(),
                    counters.unacknowledgedBytes.get()));
  }

  long silentNanos() {
    return local.awakeNanos - sinceNanos;
  }

  boolean isRefused() {
    Profile callee = member;
    return callee != null && local.transport.isRefusedBy(callee);
  }

  private void flush() {
    if (epoch != null) {
      try {
        epoch.flush();
      } catch (RuntimeException | VirtualMachineError e) {
        giveUp(e);
      }
    } else if (state == LinkState.DOWN) {
      // These were offered just as the link ended.
      outbox.discard();
      outbox.rest();
    }
  }

  private void greet(Profile sender, Frame hello, ByteBuffer body) {
    if (!body.equals(UTF_8.encode(local.settings.clusterName()))) {
      warnOnce(
          "its orrery.cluster.name is \"%.255s\" and this node's \"%s\""
              .formatted(UTF_8.decode(body), local.settings.clusterName()));
      return;
    }
    capabilities = hello.sequence() & local.capabilities;
    if (hello.epoch() > epochNumber) {
      if (epoch != null) {
        end(LinkState.DOWN, id + " ended the link");
      }
      epochNumber = hello.epoch();
      local.sawEpoch(epochNumber);
    }
    if (state == LinkState.DOWN) {
      connect();
    }
    if (hello.epoch() == epochNumber) {
      heard = true;
      if (epoch != null) {
        epoch.sendStatus(0);
      } else if (hello.has(Frame.HEARD)) {
        noteLeaving(begin(sender), hello);
      }
    }
    if (epoch == null) {
      sayHello();
    }
  }

  private Epoch begin(Profile sender) {
    Epoch begun = new Epoch(epochNumber, new Peer(this, sender), local, outbox, counters);
    epoch = begun;
    state = LinkState.UP;
    sinceNanos = local.awakeNanos;
    warned = false;
    counters.epochs.incrementAndGet();
    LOG.debug("Node {} is linked to {} in epoch {}", local.name, sender, epochNumber);
    if (id.name().equals(local.name)) {
      local.listeners.logLimit.warn(
          LOG,
          "Node {} has the same name as member {}. Give each its own orrery.node.name: the console"
              + " and a list of voters cannot tell them apart",
          local.name,
          sender);
    }
    begun.sendStatus(0);
    local.listeners.tell(listener -> listener.up(begun.peer));
    return begun;
  }

  private void take(Epoch current, Frame frame, ByteBuffer body) throws BadFrameException {
    sinceNanos = local.awakeNanos;
    noteLeaving(current, frame);
    try {
      current.receive(frame, body);
    } catch (BadFrameException e) {
      // The stream cannot go on without this frame, and a resend would be no better.
      end(LinkState.DOWN, id + " sent a bad frame: " + e.getMessage());
      throw e;
    } catch (RuntimeException | VirtualMachineError e) {
      giveUp(e);
    }
  }

  /**
   * Ends an epoch whose stream was left half read or half packed, as when a large message finds no
   * room on the heap. Each side then reports what the other has not acknowledged.
   */
  private void giveUp(Throwable cause) {
    end(LinkState.DOWN, "the link from " + local.name + " to " + id + " failed with " + cause);
    local.listeners.logLimit.error(
        LOG, "Node {} ended its link to {}, and will make a new one", local.name, id, cause);
  }

  private void noteLeaving(Epoch current, Frame frame) {
    if (frame.has(Frame.LEAVING) && !current.peer.isLeaving()) {
      current.peer.markLeaving();
      local.listeners.tell(listener -> listener.leaving(current.peer));
    }
  }

  private void connect() {
    state = LinkState.CONNECTING;
    sinceNanos = local.awakeNanos;
    outbox.open();
  }

  private void keepCalling(Profile callee, long waitedNanos) {
    // Twice the timeout: a member that has just joined is still starting its bus.
    if (local.awakeNanos - unlinkedSinceNanos >= 2 * local.failureNanos) {
      warnOnce(
          (heard ? "it is heard, but nothing reaches its bus at " : "no answer from its bus at ")
              + callee.bus()
              + local.transport.trouble(callee).map(cause -> " (" + cause + ")").orElse("")
              + ". Check firewalls and, on both nodes, orrery.cluster.host, .bus-port and .tls");
    }
    if (state == LinkState.CONNECTING && waitedNanos >= local.failureNanos) {
      end(LinkState.DOWN, id + " does not answer on its bus at " + callee.bus());
    }
    long intervalNanos = state == LinkState.CONNECTING ? HELLO_NANOS : local.heartbeatNanos;
    if (local.awakeNanos - helloAtNanos >= intervalNanos) {
      sayHello();
    }
  }

  private void sayHello() {
    Profile callee = member;
    if (callee != null) {
      helloAtNanos = local.awakeNanos;
      byte[] name = local.settings.clusterName().getBytes(UTF_8);
      byte[] frame = new byte[Frame.HEADER_BYTES + name.length];
      System.arraycopy(name, 0, frame, Frame.HEADER_BYTES, name.length);
      int flags = local.flags() | (heard ? Frame.HEARD : 0);
      Frame header =
          new Frame(
              local.incarnation,
              id.incarnation(),
              Frame.HELLO,
              flags,
              epochNumber,
              local.capabilities,
              0,
              0,
              0);
      local.transport.send(callee, header.writeTo(frame));
    }
  }

  private void closeIfSettled() {
    if (local.closing && (epoch == null || epoch.isSettled())) {
      close();
    }
  }

  private void end(LinkState next, String why) {
    LinkState before = state;
    if (before == LinkState.CLOSED) {
      return;
    }
    Epoch ended = epoch;
    long silentNanos = silentNanos();
    epoch = null;
    state = next;
    heard = false;
    epochNumber = local.nextEpoch();
    sinceNanos = local.awakeNanos;
    outbox.refuse(why);
    if (ended != null) {
      unlinkedSinceNanos = local.awakeNanos;
      ended.peer.markEnded(why, silentNanos);
      ended.end(why);
    }
    if (next == LinkState.CLOSED) {
      outbox.retire();
    } else {
      outbox.discard();
      outbox.rest();
    }
    if (ended != null) {
      local.listeners.tell(listener -> listener.down(ended.peer));
    }
    if (before != LinkState.DOWN) {
      local.listeners.linkEnded(id);
    }
  }

  private void warnOnce(String problem) {
    if (!warned) {
      warned = true;
      local.listeners.logLimit.warn(
          LOG, "Node {} cannot link to member {}: {}", local.name, member, problem);
    }
  }
}
