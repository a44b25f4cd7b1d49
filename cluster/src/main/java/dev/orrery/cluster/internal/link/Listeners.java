package dev.orrery.cluster.internal.link;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.network.Inbound;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands what the links learn to the runtime and the subsystems. One that throws harms no other. */
final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger(Links.class);

  /** Listens to the subsystems that a later release may add. */
  private static final LinkListener NOBODY = new LinkListener() {};

  final AtomicLong refusals = new AtomicLong();

  /** Fails at an error that may have left a state machine half changed. */
  volatile Health health = new Health();

  final LogLimit logLimit;

  private final Map<Integer, LinkListener> bySubsystem = new TreeMap<>();
  private final String node;
  private @Nullable Inbound inbound;

  Listeners(LongSupplier nanoClock, String node) {
    this.node = node;
    this.logLimit = new LogLimit(nanoClock);
  }

  void attach(Subsystem subsystem, LinkListener listener) {
    bySubsystem.put(subsystem.code, listener);
  }

  void attach(Inbound runtime) {
    inbound = runtime;
  }

  void receive(Peer peer, int subsystem, ByteBuffer record) {
    try {
      if (subsystem == Subsystem.PARCELS) {
        Objects.requireNonNull(inbound).receive(peer.id(), record);
      } else {
        bySubsystem.getOrDefault(subsystem, NOBODY).receive(peer, record);
      }
    } catch (RuntimeException e) {
      refused("a record from " + peer, e.toString());
    } catch (Error e) {
      if (subsystem != Subsystem.PARCELS) {
        health.fail(e);
      }
      throw e;
    }
  }

  void signal(Peer peer, int subsystem, ByteBuffer signal) {
    try {
      bySubsystem.getOrDefault(subsystem, NOBODY).signalled(peer, signal);
    } catch (RuntimeException e) {
      refused("a signal from " + peer, e.toString());
    } catch (Error e) {
      health.fail(e);
      throw e;
    }
  }

  void tell(Consumer<LinkListener> event) {
    for (LinkListener listener : bySubsystem.values()) {
      try {
        event.accept(listener);
      } catch (RuntimeException e) {
        logLimit.error(LOG, "{} failed on node {}", listener.getClass().getSimpleName(), node, e);
      } catch (Error e) {
        health.fail(e);
        throw e;
      }
    }
  }

  void linkEnded(NodeId peer) {
    Objects.requireNonNull(inbound).linkEnded(peer);
  }

  /** Counts input that was not understood, and logs it with a rate limit. */
  void refused(String what, String why) {
    refusals.incrementAndGet();
    logLimit.warn(LOG, "Node {} refused {}: {}", node, what, why);
  }
}
