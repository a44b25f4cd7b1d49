package dev.orrery.cluster.internal.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Runs a test under many seeds, and names the first to fail. */
public final class Seeds {
  private static final ThreadLocal<@Nullable List<Simulation>> BEGUN = new ThreadLocal<>();

  private Seeds() {}

  /**
   * 1 to that many; or {@code -Dorrery.seeds} of them; or only {@code -Dorrery.seed}; or, with
   * both, that many from that one on.
   */
  public static LongStream of(int usual) {
    String first = System.getProperty("orrery.seed");
    long count = number("orrery.seeds", first == null ? usual : 1);
    if (count < 1) {
      throw new IllegalArgumentException("The number of seeds must be 1 or more, not " + count);
    }
    return LongStream.iterate(number("orrery.seed", 1), seed -> seed + 1).limit(count);
  }

  private static long number(String property, long otherwise) {
    String text = System.getProperty(property);
    try {
      return text == null ? otherwise : Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "-D" + property + " must be a whole number, not '" + text + "'", e);
    }
  }

  /** Runs the test with each seed {@link #of} gives. */
  public static void run(int usual, LongConsumer test) {
    of(usual).forEach(seed -> runOne(seed, test));
  }

  /** Runs the test with this seed. If it fails, it runs again, to see whether the seed replays. */
  public static void runOne(long seed, LongConsumer test) {
    Outcome first = attempt(seed, test);
    Throwable failure = first.failure;
    if (failure == null) {
      return;
    }
    boolean replays = Thread.currentThread().isInterrupted() || first.isLike(attempt(seed, test));
    String what = failure instanceof AssertionError ? failure.getMessage() : failure.toString();
    String story =
        failure instanceof Story.Failure || first.simulations.isEmpty()
            ? ""
            : "\n" + Story.ofTest(first.simulations.getLast());
    String advice =
        replays
            ? "Run it alone with -Dorrery.seed=" + seed
            : "A second run of it went another way, so the test depends on something else: the wall"
                + " clock, unseeded chance, hash order, a thread or state from an earlier run";
    throw new AssertionError(
        "Seed %d fails. %s.\n%s%s".formatted(seed, advice, what, story), failure);
  }

  static void began(Simulation simulation) {
    List<Simulation> begun = BEGUN.get();
    if (begun != null) {
      begun.add(simulation);
    }
  }

  private record Outcome(@Nullable Throwable failure, List<Simulation> simulations) {
    boolean isLike(Outcome other) {
      return other.failure != null && course().equals(other.course());
    }

    private List<Object> course() {
      return simulations.stream()
          .<Object>map(run -> List.of(run.wires().fingerprint(), run.trace().lines()))
          .toList();
    }
  }

  private static Outcome attempt(long seed, LongConsumer test) {
    List<Simulation> begun = new ArrayList<>();
    BEGUN.set(begun);
    try {
      test.accept(seed);
      return new Outcome(null, begun);
    } catch (AssertionError | Exception e) { // Kotlin throws checked ones too.
      return new Outcome(e, begun);
    } finally {
      BEGUN.remove();
      begun.forEach(Simulation::abandon);
    }
  }
}
