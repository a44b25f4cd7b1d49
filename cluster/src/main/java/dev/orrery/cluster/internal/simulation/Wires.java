package dev.orrery.cluster.internal.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * The network: one connection each way between two addresses, and what can go wrong on it. An
 * address is a member's index, which a restarted process keeps.
 */
public final class Wires {
  private static final long LATENCY_NANOS = 2_000_000;
  private static final Duration LATEST_COPY = Duration.ofSeconds(10);

  private static final class Wire {
    long lastArrivalNanos;
    long busBlockedUntilNanos;
    long cutUntilNanos;
    long refusedUntilNanos;
    int connection;
  }

  private record Partition(List<Integer> side, long untilNanos) {}

  private final List<Partition> partitions = new ArrayList<>();
  private final List<List<Wire>> wires = new ArrayList<>();
  private final List<SimFabric> listening = new ArrayList<>();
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
    stormUntilNanos = time.in(length);
    mishapChance = chance;
    stormDelay = delay;
  }

  /** Drops what is on its way, as a broken connection does. */
  public void reset(int from, int to) {
    wire(from, to).connection++;
  }

  /** Lets nothing pass in this direction, so membership notices too. */
  public void cut(int from, int to, Duration length) {
    Wire wire = wire(from, to);
    wire.cutUntilNanos = Math.max(wire.cutUntilNanos, time.in(length));
    blockBus(from, to, length);
  }

  /** Cuts these addresses off from all others, both ways, also from those that come later. */
  public void partition(List<Integer> side, Duration length) {
    Partition partition = new Partition(List.copyOf(side), time.in(length));
    partitions.add(partition);
    for (int address = 0; address < listening.size(); address++) {
      separate(partition, address);
    }
  }

  private void separate(Partition partition, int address) {
    if (!partition.side.contains(address)) {
      Duration left = Duration.ofNanos(partition.untilNanos - time.nowNanos());
      for (int inside : partition.side) {
        cut(inside, address, left);
        cut(address, inside, left);
      }
    }
  }

  /** Lets no frame pass in this direction, while membership sees nothing wrong. */
  public void blockBus(int from, int to, Duration length) {
    Wire wire = wire(from, to);
    wire.busBlockedUntilNanos = Math.max(wire.busBlockedUntilNanos, time.in(length));
  }

  /** As {@link #blockBus}, and the sender hears that nothing listens, as from a network policy. */
  public void refuse(int from, int to, Duration length) {
    Wire wire = wire(from, to);
    wire.refusedUntilNanos = Math.max(wire.refusedUntilNanos, time.in(length));
    blockBus(from, to, length);
  }

  /** Drops the frames that match, for the whole run. */
  public void sabotage(Predicate<byte[]> dropped) {
    sabotage = dropped;
  }

  /** Ends every fault but sabotage. */
  public void heal() {
    stormUntilNanos = 0;
    partitions.clear();
    for (List<Wire> from : wires) {
      for (Wire wire : from) {
        wire.busBlockedUntilNanos = 0;
        wire.cutUntilNanos = 0;
        wire.refusedUntilNanos = 0;
      }
    }
  }

  /** A hash of every frame and the moment that it was sent. */
  public long fingerprint() {
    return fingerprint;
  }

  boolean isCut(int one, int other) {
    return time.nowNanos()
        < Math.max(wire(one, other).cutUntilNanos, wire(other, one).cutUntilNanos);
  }

  /** Whether a dial would be answered with the news that nothing listens there. */
  boolean isRefused(int from, int to) {
    Wire wire = wire(from, to);
    return time.nowNanos() < wire.refusedUntilNanos
        || (!listening.get(to).isRunning()
            && time.nowNanos() >= wire.busBlockedUntilNanos
            && !isCut(from, to));
  }

  /** The process takes over its address, and with it the frames meant for an earlier one. */
  void listen(int address, SimFabric process) {
    if (address < listening.size()) {
      listening.set(address, process);
    } else {
      listening.add(process);
      partitions.forEach(partition -> separate(partition, address));
    }
  }

  void send(int from, int to, byte[] frame) {
    fingerprint = 31 * fingerprint + time.nowNanos() + Arrays.hashCode(frame);
    Wire wire = wire(from, to);
    boolean stormy = time.nowNanos() < stormUntilNanos;
    if (sabotage.test(frame)
        || time.nowNanos() < wire.busBlockedUntilNanos
        || (stormy && time.chance(mishapChance))) {
      return;
    }
    long arrivalNanos =
        stormy ? time.in(time.upTo(stormDelay)) : time.in(time.random().nextLong(LATENCY_NANOS));
    if (!(stormy && time.chance(mishapChance))) {
      arrivalNanos = Math.max(arrivalNanos, wire.lastArrivalNanos);
      wire.lastArrivalNanos = arrivalNanos;
    }
    deliver(wire, to, frame, arrivalNanos);
    if (stormy && time.chance(mishapChance)) {
      deliver(wire, to, frame, arrivalNanos + time.upTo(LATEST_COPY).toNanos());
    }
  }

  private void deliver(Wire wire, int to, byte[] frame, long atNanos) {
    int connection = wire.connection;
    time.at(
        atNanos,
        () -> {
          if (wire.connection == connection) {
            listening.get(to).receive(frame);
          }
        });
  }

  private Wire wire(int from, int to) {
    while (wires.size() <= from) {
      wires.add(new ArrayList<>());
    }
    List<Wire> row = wires.get(from);
    while (row.size() <= to) {
      row.add(new Wire());
    }
    return row.get(to);
  }
}
