package dev.orrery.internal.spec;

import dev.orrery.Supervision;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A supervision, as data. */
public record Policy(
    Action action,
    Duration firstPause,
    Duration longestPause,
    int maxRestarts,
    Duration window,
    List<Rule> rules)
    implements Supervision {
  public static final Policy RESTART = of(Action.RESTART);

  /** What is done about a failure. */
  public enum Action {
    RESUME,
    RESTART,
    STOP,
    ESCALATE
  }

  /** Another policy for one type of exception. */
  public record Rule(Class<? extends Throwable> type, Policy policy) {}

  public static Policy of(Action action) {
    return new Policy(
        action, Duration.ofMillis(10), Duration.ofSeconds(5), 10, Duration.ofMinutes(1), List.of());
  }

  /** The policy that decides about this failure. */
  public Policy select(Throwable failure) {
    Rule rule = ruleFor(failure);
    return rule == null ? this : rule.policy;
  }

  /** The innermost rule that matches, if any does. */
  public @Nullable Rule ruleFor(Throwable failure) {
    for (Rule rule : rules) {
      if (rule.type.isInstance(failure)) {
        Rule inner = rule.policy.ruleFor(failure);
        return inner == null ? rule : inner;
      }
    }
    return null;
  }

  /** The pause before a restart, given how many came before it in this window. */
  public Duration pause(int earlierRestarts) {
    Duration pause = firstPause;
    for (int i = 0; i < earlierRestarts && pause.isPositive(); i++) {
      if (pause.compareTo(longestPause.dividedBy(2)) >= 0) {
        return longestPause;
      }
      pause = pause.multipliedBy(2);
    }
    return pause;
  }

  @Override
  public Supervision on(Class<? extends Throwable> type, Supervision supervision) {
    List<Rule> more =
        Stream.concat(rules.stream(), Stream.of(new Rule(type, (Policy) supervision))).toList();
    return new Policy(action, firstPause, longestPause, maxRestarts, window, more);
  }

  @Override
  public Supervision backoff(Duration first, Duration longest) {
    if (first.isNegative() || first.compareTo(longest) > 0) {
      throw new IllegalArgumentException(
          "A back-off needs 0 <= first <= longest, not " + first + " and " + longest);
    }
    return new Policy(action, first, longest, maxRestarts, window, rules);
  }

  @Override
  public Supervision limit(int restarts, Duration within) {
    if (restarts < 0 || within.isNegative()) {
      throw new IllegalArgumentException(
          "A restart limit cannot be negative: " + restarts + " within " + within);
    }
    return new Policy(action, firstPause, longestPause, restarts, within, rules);
  }
}
