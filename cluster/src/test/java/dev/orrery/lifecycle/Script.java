package dev.orrery.lifecycle;

import dev.orrery.Reply;
import java.util.List;
import java.util.Optional;

/** What a {@link Player} is sent. The first two come from outside, and can cross a link. */
sealed interface Script {
  /** What a player does with a message. */
  enum Act {
    NOTHING,
    STASH,
    BECOME,
    SPAWN,
    WATCH,
    DELEGATE,
    AFTER,
    EVERY,
    PIPE,
    FORK,
    SLEEP,
    CALL,
    PERSIST,
    INTERRUPT,
    // From here on they disturb: something may stop, and messages be reported.
    THROW,
    THROW_RUDELY,
    THROW_ERROR,
    FORK_THROWS,
    CHILD_THROWS,
    STOP,
    STOP_CHILD,
    SPOIL_FACTORY,
    SPOIL_START,
    SPOIL_STOP;

    static final List<Act> ALL = List.of(values());
    static final List<Act> CALM = ALL.subList(0, ALL.indexOf(THROW));
  }

  /** Numbers rise for each sender; the delay is in milliseconds. */
  record Told(String sender, int number, Act act, int delay) implements Script {
    String key() {
      return sender + "#" + number;
    }
  }

  record Asked(Told told, Reply<String> reply) implements Script {}

  /** Work for a child, which tells its parent when it is done. */
  record Chore(Act act, int delay) implements Script {}

  record Ping(Reply<String> reply) implements Script {}

  /** A timer's message, for the instance that set it. */
  record Due(int instance, long notBeforeMillis, boolean unstashes) implements Script {}

  /** A termination, for the instance that made that watch. */
  record Ended(int instance, int watch) implements Script {}

  /** From a pipe, a child or the idle timeout. */
  record News() implements Script {}

  static Optional<Told> toldIn(Object message) {
    return switch (message) {
      case Told told -> Optional.of(told);
      case Asked asked -> Optional.of(asked.told);
      default -> Optional.empty();
    };
  }
}
