package dev.orrery.cluster.internal.link;

import dev.orrery.Reason;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.LinkSettings;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.network.Capability;
import dev.orrery.internal.network.Inbound;
import dev.orrery.internal.network.Parcel;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All the links of one node. Whoever drives it attaches the runtime and the listeners, and then
 * calls {@link #members}, {@link #receive} and {@link #tick} on the link's thread, which is
 * wherever the given executor runs its tasks, one at a time. Any thread may call the rest.
 */
public final class Links implements Executor {
  /** A longer step between two ticks was a pause of this node. */
  private static final long MAX_STEP_NANOS = 500_000_000;

  private final Map<NodeId, Link> links = new ConcurrentHashMap<>();
  private final Map<Long, Link> membersByIncarnation = new HashMap<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final Profile self;
  private final LongSupplier nanoClock;
  private final Local local;
  private long tickedAtNanos;
  private long closeByNanos;

  public Links(
      Profile self,
      LinkSettings settings,
      LongSupplier nanoClock,
      Executor loop,
      Transport transport) {
    this.self = self;
    this.nanoClock = nanoClock;
    this.local = new Local(self.name(), self.id().incarnation(), settings, loop, transport);
    this.tickedAtNanos = nanoClock.getAsLong();
  }

  /** Names the receiver of parcels, before the links are driven. */
  public void attach(Inbound runtime) {
    local.listeners.attach(runtime);
  }

  /** Names the listener of a subsystem, before the links are driven. */
  public void attach(Subsystem subsystem, LinkListener listener) {
    local.listeners.attach(subsystem, listener);
  }

  /** Names the node's budget and its record of failure, before the links are driven. */
  public void attach(Budget budget, Health health) {
    local.account = budget.of(Budget.Use.LINKS);
    local.listeners.health = health;
  }

  /** Makes this node announce and use no capability, as 0.1.0, before the links are driven. */
  public void withoutCapabilities() {
    local.capabilities = 0;
  }

  /** As {@link dev.orrery.internal.network.Network#has}. */
  public boolean has(NodeId peer, Capability capability) {
    Link link = links.get(peer);
    return link != null && link.has(capability);
  }

  public Profile self() {
    return self;
  }

  /** The clock that ticks are read from. */
  public long nanoTime() {
    return nanoClock.getAsLong();
  }

  /** Runs a task on the link's thread, later. After the node has left it may never run. */
  @Override
  public void execute(Runnable task) {
    local.loop.execute(task);
  }

  /** As {@link dev.orrery.internal.network.Network#send}. */
  public void send(NodeId peer, Parcel parcel) {
    Link link = links.get(peer);
    if (link == null) {
      link = open(peer);
    }
    if (link != null) {
      link.send(parcel);
    } else {
      parcel.lost(Reason.UNREACHABLE, false, self.name() + " has left the cluster");
    }
  }

  /** Takes the whole of the current membership, with or without this node. */
  public void members(Collection<Profile> members) {
    Map<Long, Link> gone = new HashMap<>(membersByIncarnation);
    for (Profile member : members) {
      long incarnation = member.id().incarnation();
      gone.remove(incarnation);
      boolean isNew =
          !membersByIncarnation.containsKey(incarnation) && incarnation != local.incarnation;
      Link link = isNew ? open(member.id()) : null;
      if (link != null) {
        membersByIncarnation.put(incarnation, link);
        link.admit(member);
      }
    }
    membersByIncarnation.keySet().removeAll(gone.keySet());
    gone.values().forEach(Link::expel);
    checkClosed();
  }

  /** Takes any bytes at all from the transport. Frames from or for a stranger are dropped. */
  public void receive(byte[] frame) {
    try {
      if (frame.length < Frame.PREFIX_BYTES) {
        throw new BadFrameException("it has only " + frame.length + " bytes");
      }
      ByteBuffer in = ByteBuffer.wrap(frame);
      Link link = membersByIncarnation.get(in.getLong(1));
      long to = in.getLong(1 + Long.BYTES);
      if (to == local.incarnation && link != null && failure() == null) {
        link.receive(in);
      }
    } catch (BadFrameException e) {
      local.listeners.refused("a frame", String.valueOf(e.getMessage()));
    }
    checkClosed();
  }

  /** Whether a frame holds more than an acknowledgement, a signal or a greeting. */
  public static boolean hasRecords(byte[] frame) {
    return frame.length > Frame.HEADER_BYTES && frame[Frame.PREFIX_BYTES] == Frame.DATA;
  }

  /** Lets time pass. Acknowledgements that nothing else carries wait for this. */
  public void tick() {
    long nowNanos = nanoClock.getAsLong();
    long awakeNanos = local.awakeNanos + Math.min(nowNanos - tickedAtNanos, MAX_STEP_NANOS);
    local.awakeNanos = awakeNanos;
    tickedAtNanos = nowNanos;
    if (failure() != null) {
      beginClosing(0);
      links.values().forEach(Link::close);
    }
    links.values().removeIf(link -> !link.tick());
    local.listeners.tell(listener -> listener.tick(nowNanos));
    if (local.closing && awakeNanos >= closeByNanos) {
      links.values().forEach(Link::close);
    }
    checkClosed();
  }

  /** Tells every peer, now and in later epochs, that this node will leave. Parcels still flow. */
  public void announceLeaving() {
    local.leaving = true;
    execute(() -> links.values().forEach(Link::announceFlags));
  }

  public boolean isLeaving() {
    return local.leaving;
  }

  /**
   * Takes no more parcels from peers, delivers those that are queued here, and says goodbye. The
   * stage completes on the link's thread, after the failure timeout at the latest.
   */
  public CompletionStage<Void> close() {
    execute(
        () -> {
          beginClosing(local.failureNanos);
          local.leaving = true;
          links.values().forEach(Link::announceFlags);
          checkClosed();
        });
    return closed;
  }

  /**
   * Takes what escaped from a task on the link's thread. The next tick ends every link for good and
   * reports what was on its way. This allocates nothing, since the heap may be full.
   */
  public void fail(Throwable cause) {
    local.listeners.health.fail(cause);
  }

  /** Why the node has failed, here or on any other thread. Its links then end. */
  public @Nullable Throwable failure() {
    return local.listeners.health.failure();
  }

  /** One entry for each other member, linked or not. */
  public List<LinkStats> stats() {
    return links.values().stream().flatMap(link -> link.stats().stream()).toList();
  }

  /** How many frames, records and signals were not understood. */
  public long refusals() {
    return local.listeners.refusals.get();
  }

  private void beginClosing(long withinNanos) {
    synchronized (links) {
      local.closing = true;
    }
    closeByNanos = local.awakeNanos + withinNanos;
  }

  private @Nullable Link open(NodeId peer) {
    // The lock keeps a link from appearing after close has gone through them all.
    synchronized (links) {
      return local.closing ? null : links.computeIfAbsent(peer, id -> new Link(id, local));
    }
  }

  private void checkClosed() {
    if (local.closing && links.values().stream().allMatch(l -> l.state() == LinkState.CLOSED)) {
      closed.complete(null);
    }
  }
}
