package dev.orrery.cluster.internal.simulation;

import java.time.Duration;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Simulated time and chance: all that happens is an event here. */
public final class Timeline {
  /** Far enough from the largest long that a delay can be added to any time. */
  static final long NEVER = Long.MAX_VALUE / 2;

  private record Event(long atNanos, long order, Runnable task) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return atNanos != other.atNanos
          ? Long.compare(atNanos, other.atNanos)
          : Long.compare(order, other.order);
    }
  }

  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private final SplittableRandom random;
  private long nowNanos;
  private long scheduled;

  Timeline(long seed) {
    random = new SplittableRandom(seed);
  }

  public long nowNanos() {
    return nowNanos;
  }

  public RandomGenerator random() {
    return random;
  }

  public boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A random time from zero to the limit. */
  public Duration upTo(Duration limit) {
    return Duration.ofNanos(random.nextLong(limit.toNanos() + 1));
  }

  /** Runs a task that belongs to no process, and does not block. */
  public void after(Duration delay, Runnable task) {
    at(in(delay), task);
  }

  /** The moment at which this much will have passed. */
  long in(Duration delay) {
    return in(TimeUnit.NANOSECONDS.convert(delay));
  }

  long in(long delayNanos) {
    return Math.min(NEVER, nowNanos + Math.clamp(delayNanos, 0, NEVER));
  }

  void at(long atNanos, Runnable task) {
    events.add(new Event(Math.max(atNanos, nowNanos), scheduled++, task));
  }

  /** Moves to the next event and gives it; with none by the limit, moves to the limit. */
  @Nullable Runnable next(long limitNanos) {
    Event next = events.peek();
    if (next == null || next.atNanos > limitNanos) {
      nowNanos = Math.max(nowNanos, limitNanos);
      return null;
    }
    nowNanos = next.atNanos;
    return events.remove().task;
  }
}
