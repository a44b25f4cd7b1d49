package dev.orrery.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What became of every message, call and watch of a run. */
final class TrafficLedger {
  /** Messages from one sender through one handle. */
  private record Stream(SimMember from, Object handle) {}

  private static final class Message {
    Stream stream;
    SimMember to;
    long sentAtNanos;
    int handled;
    int surelyLost;
    int inDoubt;
  }

  /** A call or a watch, which must end once. */
  static final class Wait {
    private final String what;
    private final SimMember on;
    private int ends;

    private Wait(String what, SimMember on) {
      this.what = what;
      this.on = on;
    }

    void end() {
      ends++;
    }
  }

  private final List<Message> messages = new ArrayList<>();
  private final List<Wait> waits = new ArrayList<>();
  private final Map<Stream, Integer> lastHandled = new HashMap<>();
  private final List<String> broken = new ArrayList<>();

  /** Returns the number that the message is to carry. */
  int sent(SimMember from, SimMember to, Object handle) {
    Message message = new Message();
    message.stream = new Stream(from, handle);
    message.to = to;
    message.sentAtNanos = from.simulation().time().nowNanos();
    messages.add(message);
    return messages.size() - 1;
  }

  void handled(int number, SimMember by) {
    Message message = messages.get(number);
    message.handled++;
    Integer last = lastHandled.put(message.stream, number);
    require(last == null || last < number, "message " + number + " came after " + last);
    require(by == message.to, "message " + number + " reached the wrong process");
  }

  void reported(int number, boolean mayHaveArrived) {
    Message message = messages.get(number);
    if (mayHaveArrived) {
      message.inDoubt++;
    } else {
      message.surelyLost++;
    }
  }

  Wait begin(String what, SimMember on) {
    Wait wait = new Wait(what + " " + waits.size(), on);
    waits.add(wait);
    return wait;
  }

  void require(boolean held, String otherwise) {
    if (!held) {
      broken.add(otherwise);
    }
  }

  boolean hasOpenWaits() {
    return waits.stream().anyMatch(wait -> wait.ends == 0 && wait.on.isAlive());
  }

  void check() {
    for (int number = 0; number < messages.size(); number++) {
      Message message = messages.get(number);
      String problem = problem(message);
      if (problem != null) {
        broken.addFirst(
            "message %d from %s to %s at %d ms %s"
                .formatted(
                    number,
                    message.stream.from,
                    message.to,
                    message.sentAtNanos / 1_000_000,
                    problem));
      }
    }
    for (Wait wait : waits) {
      if (wait.ends > 1 || (wait.ends == 0 && wait.on.isAlive())) {
        broken.add(wait.what + " on " + wait.on + " ended " + wait.ends + " times");
      }
    }
    assertThat(broken.stream().limit(5)).as("of %d broken promises", broken.size()).isEmpty();
    assertThat(lastHandled).as("streams that delivered anything").isNotEmpty();
  }

  private static String problem(Message message) {
    // Whichever its one fate, a sender that missed the acknowledgement reports it as in doubt.
    if (message.handled + message.surelyLost > 1 || message.inDoubt > 1) {
      return "was handled %d times, and reported %d times as surely lost and %d as in doubt"
          .formatted(message.handled, message.surelyLost, message.inDoubt);
    }
    // A crash excuses only what was sent before it.
    boolean inCrash =
        message.stream.from.crashedAtNanos() != Long.MAX_VALUE
            || (!message.to.isAlive()
                && message.to.crashedAtNanos() != Long.MAX_VALUE
                && message.sentAtNanos <= message.to.crashedAtNanos());
    return message.handled + message.surelyLost + message.inDoubt == 0 && !inCrash
        ? "vanished"
        : null;
  }
}
