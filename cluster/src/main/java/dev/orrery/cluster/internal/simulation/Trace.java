package dev.orrery.cluster.internal.simulation;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What has happened, in the user's terms. A step becomes text only when somebody reads it. */
public final class Trace {
  private static final int MOST_STEPS = 100_000;
  private static final int LAST_STEPS = 30;

  /** A line is the member, the subject, the verb and the object, of which any may be empty. */
  private record Step(long atNanos, Object member, Object subject, String verb, Object object) {
    @Override
    public String toString() {
      String who = subject instanceof String text && text.isEmpty() ? "" : Words.of(subject) + " ";
      return String.format(
              Locale.ROOT,
              "%4d.%06d s  %-4s %s%s %s",
              atNanos / 1_000_000_000,
              atNanos / 1_000 % 1_000_000,
              member,
              who,
              verb,
              Words.of(object))
          .stripTrailing();
    }
  }

  private final Deque<Step> steps = new ArrayDeque<>();
  private final List<Step> faults = new ArrayList<>();
  private final Timeline time;
  private @Nullable Object beforeClosing;

  Trace(Timeline time) {
    this.time = time;
  }

  /** Notes something that was done to the cluster. */
  public void fault(String what) {
    Step step = new Step(time.nowNanos(), "!", "", what, "");
    faults.add(step);
    add(step);
  }

  public void fault(String what, Duration length) {
    fault(what + " for " + TimeUnit.MILLISECONDS.convert(length) + " ms");
  }

  /** The test is over, and what follows is only the members' leaving. */
  void closing() {
    beforeClosing = summary();
  }

  /** As {@link #summary}, up to the end of the test. */
  Object summaryOfTest() {
    return beforeClosing != null ? beforeClosing : summary();
  }

  void step(Object member, String verb, Object object) {
    step(member, "", verb, object);
  }

  void step(Object member, Object subject, String verb, Object object) {
    add(new Step(time.nowNanos(), member, subject, verb, object));
  }

  private void add(Step step) {
    if (steps.size() == MOST_STEPS) {
      steps.removeFirst();
    }
    steps.addLast(step);
  }

  /** The latest steps, faults among them, the oldest first. */
  public List<String> lines() {
    return steps.stream().map(Step::toString).toList();
  }

  /** The faults so far and the last steps, as they are now, whenever the result is printed. */
  Object summary() {
    List<Step> struck = List.copyOf(faults);
    List<Step> last = steps.reversed().stream().limit(LAST_STEPS).toList().reversed();
    return new Object() {
      @Override
      public String toString() {
        return Words.section("Faults so far", struck) + Words.section("Last steps", last);
      }
    };
  }
}
