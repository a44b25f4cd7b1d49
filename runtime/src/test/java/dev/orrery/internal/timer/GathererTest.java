package dev.orrery.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GathererTest {
  private static final long TICK = 1_000_000;
  private static final long SECOND = 1000 * TICK;

  private final AtomicLong now = new AtomicLong();
  private final AtomicLong clockReadings = new AtomicLong();
  private final Timers timers = Timers.real(this::readClock, Duration.ofNanos(TICK), 2);
  private final Gatherer gatherer = new Gatherer(timers, 7);
  private final List<Probe> fired = new ArrayList<>();
  private int started;

  private final class Probe extends Gathered {
    final int number = started++;
    final long delay;
    final long due;
    long firedAt;

    Probe(long delay) {
      this.delay = delay;
      due = now.get() + delay;
      gatherer.start(this, delay);
    }

    @Override
    protected void expire() {
      firedAt = now.get();
      fired.add(this);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void timersInBurstsFireOnceOnTimeAndInOrderUnlessCancelled(long seed) {
    Random random = new Random(seed);
    long[] delays = {5 * TICK, SECOND - 1, SECOND, SECOND + TICK / 2, 3 * SECOND};
    List<Probe> wanted = new ArrayList<>();
    for (int step = 0; step < 300; step++) {
      for (int i = random.nextInt(random.nextBoolean() ? 5 : 700); i > 0; i--) {
        wanted.add(new Probe(delays[random.nextInt(delays.length)]));
      }
      for (int i = random.nextInt(150); i > 0 && !wanted.isEmpty(); i--) {
        int index = wanted.size() - 1 - random.nextInt(random.nextInt(wanted.size()) + 1);
        if (wanted.get(index).firedAt == 0) {
          Gatherer.cancel(timers, wanted.remove(index));
        }
      }
      assertThat(timers.pending()).isEqualTo(wanted.size() - fired.size());
      advance(random.nextLong(random.nextInt(10) == 0 ? 200 * TICK : TICK));
    }
    advance(4 * SECOND);

    assertThat(fired.stream().mapToInt(probe -> probe.number).sorted().toArray())
        .isEqualTo(wanted.stream().mapToInt(probe -> probe.number).toArray());
    Map<Long, Integer> lastOfDelay = new HashMap<>();
    for (Probe probe : fired) {
      assertThat(probe.firedAt - probe.due).isBetween(0L, 3 * TICK);
      assertThat(lastOfDelay.getOrDefault(probe.delay, -1)).isLessThan(probe.number);
      lastOfDelay.put(probe.delay, probe.number);
    }
    assertThat(timers.pending()).isZero();
  }

  @Test
  void aTimerThatJoinsABurstWhileTheTimerThreadIsLateIsNotEarly() {
    IntStream.range(0, 100).forEach(i -> new Probe(SECOND));
    now.addAndGet(300 * TICK);
    Probe last = new Probe(SECOND);

    advance(2 * SECOND);

    assertThat(fired).hasSize(101).endsWith(last);
    assertThat(last.firedAt).isGreaterThanOrEqualTo(last.due);
  }

  @Test
  void aBurstRarelyReadsTheClockAndLeavesNothingOnceCancelled() {
    List<Probe> probes = IntStream.range(0, 10_000).mapToObj(i -> new Probe(SECOND)).toList();
    assertThat(clockReadings).hasValueLessThan(100);
    advance(2 * TICK);

    probes.forEach(probe -> Gatherer.cancel(timers, probe));

    assertThat(timers.nextDeadline()).isEqualTo(Long.MAX_VALUE);
  }

  private long readClock() {
    clockReadings.incrementAndGet();
    return now.get();
  }

  private void advance(long nanos) {
    long end = now.get() + nanos;
    for (long next; (next = timers.nextDeadline()) <= end; timers.fireDue()) {
      now.set(Math.max(now.get(), next));
    }
    now.set(end);
  }
}
