package dev.orrery.cluster.simulation;

import java.time.Duration;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** Simulated time and chance: all that happens is an event here, on the test's thread. */
public final class Timeline {
  private record Event(long atNanos, long order, Runnable task) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return atNanos != other.atNanos
          ? Long.compare(atNanos, other.atNanos)
          : Long.compare(order, other.order);
    }
  }

  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private final Random random;
  private long nowNanos;
  private long scheduled;

  Timeline(long seed) {
    // Random's first values are much alike for neighbouring seeds.
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  public long nowNanos() {
    return nowNanos;
  }

  public Random random() {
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

  public void after(Duration delay, Runnable task) {
    at(nowNanos + delay.toNanos(), task);
  }

  void at(long atNanos, Runnable task) {
    events.add(new Event(atNanos, scheduled++, task));
  }

  /** Runs the events of the next stretch of time. */
  public void run(Duration length) {
    long endNanos = nowNanos + length.toNanos();
    while (!events.isEmpty() && events.peek().atNanos <= endNanos) {
      Event event = events.remove();
      nowNanos = event.atNanos;
      event.task.run();
    }
    nowNanos = endNanos;
  }
}
