package dev.orrery.cluster.simulation;

import dev.orrery.cluster.internal.membership.Profile;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The network: one connection each way between two addresses, and what can go wrong on it. */
public final class Wires {
  private static final Duration LATENCY = Duration.ofMillis(2);

  private static final class Wire {
    long lastArrivalNanos;
    long busBlockedUntilNanos;
    long cutUntilNanos;
    int connection;
  }

  private final Map<String, Map<String, Wire>> wires = new HashMap<>();
  private final Map<String, SimNode> listening = new HashMap<>();
  private final Timeline time;
  private Predicate<byte[]> sabotage = frame -> false;
  private long stormUntilNanos;
  private double mishapChance;
  private Duration stormDelay = Duration.ZERO;
  private long fingerprint;

  Wires(Timeline time) {
    this.time = time;
  }

  /** For a while, frames are late, and each may be lost, repeated or overtaken. */
  public void storm(Duration length, double chance, Duration delay) {
    stormUntilNanos = time.nowNanos() + length.toNanos();
    mishapChance = chance;
    stormDelay = delay;
  }

  /** Drops what is on its way, as a broken connection does. */
  public void reset(SimNode from, SimNode to) {
    wire(from.profile(), to.profile()).connection++;
  }

  /** Lets nothing pass in this direction, so membership notices too. */
  public void cut(SimNode from, SimNode to, Duration length) {
    Wire wire = wire(from.profile(), to.profile());
    wire.cutUntilNanos = Math.max(wire.cutUntilNanos, time.nowNanos() + length.toNanos());
    blockBus(from, to, length);
  }

  /** Lets no frame pass in this direction, while membership sees nothing wrong. */
  public void blockBus(SimNode from, SimNode to, Duration length) {
    Wire wire = wire(from.profile(), to.profile());
    wire.busBlockedUntilNanos =
        Math.max(wire.busBlockedUntilNanos, time.nowNanos() + length.toNanos());
  }

  /** Drops the frames that match, for the whole run. */
  public void sabotage(Predicate<byte[]> dropped) {
    sabotage = dropped;
  }

  /** A hash of every frame and the moment that it was sent. */
  public long fingerprint() {
    return fingerprint;
  }

  boolean isCut(SimNode from, SimNode to) {
    return time.nowNanos() < wire(from.profile(), to.profile()).cutUntilNanos;
  }

  /** The process takes over its address, and with it the frames meant for an earlier one. */
  void listen(SimNode node) {
    listening.put(node.profile().name(), node);
  }

  void send(SimNode from, Profile to, byte[] frame) {
    fingerprint = 31 * fingerprint + time.nowNanos() + Arrays.hashCode(frame);
    Wire wire = wire(from.profile(), to);
    boolean stormy = time.nowNanos() < stormUntilNanos;
    if (sabotage.test(frame)
        || time.nowNanos() < wire.busBlockedUntilNanos
        || (stormy && time.chance(mishapChance))) {
      return;
    }
    long arrivalNanos = time.nowNanos() + time.upTo(stormy ? stormDelay : LATENCY).toNanos();
    if (!(stormy && time.chance(mishapChance))) {
      arrivalNanos = Math.max(arrivalNanos, wire.lastArrivalNanos);
      wire.lastArrivalNanos = arrivalNanos;
    }
    deliver(wire, to, frame, arrivalNanos);
    if (stormy && time.chance(mishapChance)) {
      deliver(wire, to, frame, arrivalNanos + time.upTo(Duration.ofSeconds(10)).toNanos());
    }
  }

  private void deliver(Wire wire, Profile to, byte[] frame, long atNanos) {
    int connection = wire.connection;
    time.at(
        atNanos,
        () -> {
          if (wire.connection == connection) {
            listening.get(to.name()).receive(frame);
          }
        });
  }

  private Wire wire(Profile from, Profile to) {
    return wires
        .computeIfAbsent(from.name(), first -> new HashMap<>())
        .computeIfAbsent(to.name(), first -> new Wire());
  }
}
