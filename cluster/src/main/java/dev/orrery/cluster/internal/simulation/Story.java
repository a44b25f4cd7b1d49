package dev.orrery.cluster.internal.simulation;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run came to a failure: its seed, its faults and its last steps. It rides on that failure as
 * a suppressed exception, and costs no text unless it is printed.
 */
final class Story extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MOST_WAITS = 30;

  /** An assertion whose message tells the story already. */
  static final class Failure extends AssertionError {
    private static final long serialVersionUID = 1;

    private Failure(String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }

  private final long seed;
  private final transient Object summary;

  /** Up to now. */
  Story(Simulation simulation) {
    this(simulation.seed(), simulation.trace().summary());
  }

  private Story(long seed, Object summary) {
    super(null, null, false, false);
    this.seed = seed;
    this.summary = summary;
  }

  /** Up to where the test ended and closed its cluster. */
  static String ofTest(Simulation simulation) {
    return new Story(simulation.seed(), simulation.trace().summaryOfTest()).getMessage();
  }

  @Override
  public String getMessage() {
    return "The seed is " + seed + "." + summary;
  }

  static AssertionError failure(Simulation simulation, String what, @Nullable Throwable cause) {
    return new Failure(what + "\n" + new Story(simulation).getMessage(), cause);
  }

  /** What each member, service and message is waiting for. */
  static List<String> waits(Simulation simulation) {
    List<String> waits = new ArrayList<>();
    for (SimMember member : simulation.members()) {
      if (!member.isAlive()) {
        waits.add(member.howItEnded());
      } else if (member.machine().isFrozen()) {
        waits.add(member + " is frozen");
      } else if (!member.started().isDone()) {
        waits.add(member + " is starting");
      } else {
        member
            .cluster()
            .placement()
            .problems()
            .forEach(p -> waits.add(member + " cannot host: " + p));
      }
    }
    for (Sleeper sleeper : simulation.scheduler().parked()) {
      SimMachine machine = sleeper.parkedIn;
      String wait = sleeper.describe();
      if (wait != null && machine != null && !machine.hasEnded()) {
        waits.add("on " + machine + ", " + wait);
      }
    }
    simulation.ledger().waits().limit(MOST_WAITS).forEach(waits::add);
    if (waits.isEmpty()) {
      waits.add(
          "no service, call or message: nothing in the cluster will end this. If a thread of your"
              + " own was to, no seed can replay that");
    }
    return waits.stream().limit(MOST_WAITS).toList();
  }
}
