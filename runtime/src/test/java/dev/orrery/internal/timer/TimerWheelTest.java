package dev.orrery.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The wheel against a sorted list, around every level's boundary. */
class TimerWheelTest {
  private static final List<Integer> BOUNDARY_BITS = List.of(0, 8, 14, 20, 26, 31, 32, 33, 40);

  enum Op {
    START,
    CANCEL,
    ADVANCE
  }

  record Step(Op op, long amount) {}

  private static final class Entry extends Timer {
    final long due;

    Entry(long due) {
      this.due = due;
    }

    @Override
    protected void expire() {}
  }

  @Provide
  Arbitrary<Long> ticks() {
    Arbitrary<Long> nearBoundary =
        Combinators.combine(Arbitraries.of(BOUNDARY_BITS), Arbitraries.longs().between(-3, 3))
            .as((bits, offset) -> Math.max(0, (1L << bits) + offset));
    return Arbitraries.oneOf(
        nearBoundary,
        Arbitraries.longs().between(0, 600),
        Arbitraries.longs().between(0, 1L << 34));
  }

  @Provide
  Arbitrary<List<Step>> steps() {
    return Combinators.combine(Arbitraries.of(Op.START, Op.START, Op.CANCEL, Op.ADVANCE), ticks())
        .as(Step::new)
        .list()
        .ofMaxSize(60);
  }

  @Property(seed = "20261225", tries = 2000)
  void firesExactlyWhatIsDueInOrder(
      @ForAll("ticks") long start, @ForAll("steps") List<Step> steps) {
    TimerWheel wheel = new TimerWheel(start);
    List<Entry> model = new ArrayList<>();
    long now = start;
    for (Step step : steps) {
      switch (step.op) {
        case START -> {
          Entry entry = new Entry(now + step.amount);
          wheel.add(entry, entry.due);
          model.add(entry);
        }
        case CANCEL -> {
          if (!model.isEmpty()) {
            wheel.remove(model.remove((int) (step.amount % model.size())));
          }
        }
        case ADVANCE -> {
          long until = now += step.amount;
          List<Entry> due =
              model.stream()
                  .filter(entry -> entry.due <= until)
                  .sorted(Comparator.comparingLong(entry -> entry.due))
                  .toList();
          model.removeAll(due);
          assertThat(pollAll(wheel, now)).isEqualTo(due);
        }
      }
      long earliest = model.stream().mapToLong(entry -> entry.due).min().orElse(TimerWheel.NEVER);
      assertThat(wheel.size()).isEqualTo(model.size());
      assertThat(wheel.nextTick()).isBetween(model.isEmpty() ? earliest : now, earliest);
    }
  }

  @Example
  void aTimerAtEachBoundaryFiresOnItsTickAndNotBefore() {
    for (int startBits : BOUNDARY_BITS) {
      for (int delayBits : BOUNDARY_BITS) {
        for (long offset = -1; offset <= 1; offset++) {
          long start = (1L << startBits) - 1;
          TimerWheel wheel = new TimerWheel(start);
          Entry entry = new Entry(start + (1L << delayBits) + offset + 1);
          wheel.add(entry, entry.due);
          assertThat(pollAll(wheel, entry.due - 1)).isEmpty();
          assertThat(pollAll(wheel, entry.due)).containsExactly(entry);
        }
      }
    }
  }

  @Example
  void cancellingFreesTheEntry() {
    TimerWheel wheel = new TimerWheel(0);
    Entry entry = new Entry(5000);
    wheel.add(entry, entry.due);
    wheel.remove(entry);
    wheel.remove(entry);
    assertThat(wheel.size()).isZero();
    assertThat(wheel.nextTick()).isEqualTo(TimerWheel.NEVER);
  }

  private static List<Timer> pollAll(TimerWheel wheel, long now) {
    List<Timer> fired = new ArrayList<>();
    for (Timer timer; (timer = wheel.poll(now)) != null; ) {
      fired.add(timer);
    }
    return fired;
  }
}
