package dev.orrery.cluster.internal.link;

import dev.orrery.Reason;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.cluster.internal.settings.LinkSettings;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.network.Capability;
import dev.orrery.internal.network.Inbound;
import dev.orrery.internal.network.Parcel;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The links of two nodes, back to back, on a manual clock. */
final class Pair {
  static final Duration FAILURE_TIMEOUT = Duration.ofSeconds(6);
  static final int BOUND_BYTES = LinkSettings.MIN_WINDOW_BYTES;

  record Loss(Reason reason, boolean mayHaveArrived) {}

  final Side a;
  final Side b;
  long nowNanos;
  private final Queue<Runnable> tasks = new ArrayDeque<>();

  Pair(String clusterOfA, String clusterOfB) {
    this(clusterOfA, "b", clusterOfB);
  }

  Pair(String clusterOfA, String nameOfB, String clusterOfB) {
    a = new Side("a", 1, clusterOfA);
    b = new Side(nameOfB, 2, clusterOfB);
  }

  static Pair linked() {
    Pair pair = new Pair("test", "test");
    pair.meet();
    return pair;
  }

  void meet() {
    a.links.members(List.of(a.profile, b.profile));
    b.links.members(List.of(a.profile, b.profile));
    settle();
  }

  /** Runs everything that needs no time to pass. */
  void settle() {
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
  }

  void pass(Duration length) {
    for (long end = nowNanos + length.toNanos(); nowNanos < end; ) {
      nowNanos += 50_000_000;
      a.links.tick();
      b.links.tick();
      settle();
    }
  }

  final class Side implements Inbound, Transport {
    final Profile profile;
    final Links links;
    final List<byte[]> received = new ArrayList<>();
    final List<byte[]> frames = new ArrayList<>();
    final List<Loss> losses = new ArrayList<>();
    int linksEnded;
    boolean portClosed;

    /** A parcel of this size finds no room on this side's heap. */
    int tooLargeForTheHeap = -1;

    /** Changes what this side sends, or drops it by giving null. */
    UnaryOperator<byte[]> wire = frame -> frame;

    Side(String name, long incarnation, String cluster) {
      Endpoint address = new Endpoint(name, 1);
      profile = new Profile(new NodeId(name, incarnation), address, address, Set.of());
      LinkSettings settings = new LinkSettings(cluster, FAILURE_TIMEOUT, BOUND_BYTES, BOUND_BYTES);
      links = new Links(profile, settings, () -> nowNanos, tasks::add, this);
      links.attach(this);
    }

    void tell(byte[] bytes) {
      offer(bytes, true);
    }

    void offer(byte[] bytes, boolean refusable) {
      offer(bytes, refusable, null);
    }

    void offer(byte[] bytes, boolean refusable, Capability needed) {
      links.send(
          other().profile.id(),
          new Parcel() {
            @Override
            public int size() {
              return bytes.length;
            }

            @Override
            public void writeTo(ByteBuffer out) {
              allocate(bytes.length);
              out.put(bytes);
            }

            @Override
            public boolean refusable() {
              return refusable;
            }

            @Override
            public Capability needs() {
              return needed;
            }

            @Override
            public void lost(Reason reason, boolean mayHaveArrived, String detail) {
              losses.add(new Loss(reason, mayHaveArrived));
            }
          });
    }

    LinkStats stats() {
      return links.stats().getFirst();
    }

    @Override
    public void receive(NodeId peer, ByteBuffer parcel) {
      byte[] bytes = allocate(parcel.remaining());
      parcel.get(bytes);
      received.add(bytes);
    }

    @Override
    public void linkEnded(NodeId peer) {
      linksEnded++;
    }

    @Override
    public void announced(Listing listing) {}

    @Override
    public void withdrawn(Listing listing) {}

    private byte[] allocate(int size) {
      if (size == tooLargeForTheHeap) {
        throw new OutOfMemoryError("Java heap space");
      }
      return new byte[size];
    }

    private Side other() {
      return this == a ? b : a;
    }

    @Override
    public boolean isRefusedBy(Profile member) {
      return other().portClosed;
    }

    @Override
    public void send(Profile to, byte[] frame) {
      frames.add(frame);
      byte[] arriving = wire.apply(frame);
      if (arriving != null) {
        tasks.add(() -> other().links.receive(arriving));
      }
    }
  }
}
