package dev.orrery.cluster.internal.simulation;

import dev.orrery.DeadLetter;
import dev.orrery.Reason;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What became of every message of a run, held against the guarantees: each is handled once or
 * reported, in its sender's order, and each call ends.
 */
final class Ledger {
  /** The sender of what the test's own thread sends. */
  static final Object TEST = "the test";

  /** Messages that keep their order. A name or a group may stand for several recipients. */
  private record Flow(SimMember from, Object sender, Object through, @Nullable Object recipient) {}

  private static final class Entry {
    final SimMember from;
    final @Nullable Object sender;
    final Object through;
    final Object message;
    final @Nullable Call<?> call;

    /** The process that has it in memory. */
    SimMember holder;

    @Nullable Target<?> handledBy;
    boolean stashed;
    boolean inDoubt;
    boolean lost;

    Entry(
        SimMember from,
        @Nullable Object sender,
        Object through,
        Object message,
        @Nullable Call<?> call) {
      this.from = from;
      this.sender = sender;
      this.through = through;
      this.message = message;
      this.call = call;
      holder = from;
    }

    boolean isHandled() {
      return handledBy != null && !stashed;
    }

    boolean isUnaccounted() {
      return !isHandled() && !inDoubt && !lost && !holder.hasCrashed();
    }

    boolean hasOpenCall() {
      return call != null && !call.isDone() && !from.hasCrashed();
    }

    @Override
    public String toString() {
      String who = sender == null ? "" : Words.of(sender) + " on ";
      return Words.of(message) + " from " + who + from + " to " + Words.of(through);
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final List<Entry> callsOfTest = new ArrayList<>();
  private final Map<Flow, Integer> lastHandled = new HashMap<>();
  private final Consumer<String> broken;

  Ledger(Consumer<String> broken) {
    this.broken = broken;
  }

  /**
   * Returns the number that the message is to carry.
   *
   * @param sender a service, a reader or {@link #TEST}; null for a callback, which has no order
   */
  int sent(
      SimMember from,
      @Nullable Object sender,
      Object through,
      Object message,
      @Nullable Call<?> call) {
    Entry entry = new Entry(from, sender, through, message, call);
    entries.add(entry);
    if (call != null && TEST.equals(sender)) {
      callsOfTest.add(entry);
    }
    return entries.size() - 1;
  }

  void arrived(int number, SimMember at) {
    entries.get(number).holder = at;
  }

  void stashed(int number) {
    entries.get(number).stashed = true;
  }

  void handled(int number, Target<?> by) {
    Entry entry = entries.get(number);
    if (entry.isHandled()) {
      broken.accept(entry + " is handled twice");
    } else if (entry.lost) {
      broken.accept(entry + " is handled, though it was reported as surely lost");
    } else if (entry.handledBy == null && entry.sender != null) {
      Object recipient = meansOneService(entry.through) ? null : by;
      Integer last =
          lastHandled.put(new Flow(entry.from, entry.sender, entry.through, recipient), number);
      if (last != null && last > number) {
        broken.accept(entry + " is handled after " + Words.of(entries.get(last).message));
      }
    }
    entry.handledBy = by;
    entry.stashed = false;
  }

  private static boolean meansOneService(Object through) {
    return through instanceof Target<?> handle
        && (handle.address() instanceof Address.Fixed
            || handle.address() instanceof Address.Entity);
  }

  /** A sender that is in doubt may report what its receiver has handled or reported. */
  void reported(int number, DeadLetter letter) {
    Entry entry = entries.get(number);
    if (letter.mayHaveArrived()) {
      entry.inDoubt = true;
    } else if (entry.lost) {
      broken.accept(entry + " is reported twice as surely lost");
    } else if (entry.isHandled()) {
      broken.accept(entry + " was handled, but is reported as surely lost: " + letter);
    } else {
      entry.lost = true;
    }
  }

  /** The test is a client from outside, so it hears when the member that it went through ends. */
  void failCallsOfTest(SimMember ended) {
    Failure failure = new Failure(Reason.UNREACHABLE, true, ended.howItEnded());
    forgetEndedCalls();
    for (Entry entry : List.copyOf(callsOfTest)) {
      if (entry.from == ended && entry.call != null) {
        entry.call.abort(failure);
      }
    }
  }

  /** How long it is until the last timeout of the test's own calls; 0 if none is running. */
  long nanosLeftOfTest() {
    forgetEndedCalls();
    return callsOfTest.stream()
        .mapToLong(entry -> entry.call == null ? 0 : entry.call.nanosLeft())
        .filter(left -> left < Timeline.NEVER / 2)
        .reduce(0, Math::max);
  }

  private void forgetEndedCalls() {
    callsOfTest.removeIf(entry -> entry.call == null || entry.call.isDone());
  }

  /** The messages and calls that are open, and where each stands. */
  Stream<String> waits() {
    return entries.stream()
        .filter(entry -> entry.isUnaccounted() || entry.hasOpenCall())
        .map(entry -> entry + " " + standing(entry));
  }

  private static String standing(Entry entry) {
    if (entry.handledBy == null) {
      return "waits on " + entry.holder + " to be handled";
    }
    return (entry.stashed ? "is in the stash of " : "has no answer from ")
        + Words.of(entry.handledBy);
  }

  /** Once every process has ended. Only a crash excuses a message, and only one that it held. */
  void balance() {
    for (Entry entry : entries) {
      if (entry.isUnaccounted()) {
        broken.accept(entry + " has vanished on " + entry.holder);
      } else if (entry.hasOpenCall()) {
        broken.accept("the call with " + entry + " never ended");
      }
    }
  }
}
