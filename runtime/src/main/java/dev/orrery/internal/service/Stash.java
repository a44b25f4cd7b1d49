package dev.orrery.internal.service;

import dev.orrery.Reason;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Tracer;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The messages that one service has put aside, and those it has asked to get back. */
final class Stash {
  private final Cell<?> cell;
  private final int capacity;
  private final ArrayDeque<Envelope> aside = new ArrayDeque<>(0);
  private final ArrayDeque<Envelope> returned = new ArrayDeque<>(0);

  Stash(Cell<?> cell, int capacity) {
    this.cell = cell;
    this.capacity = capacity;
  }

  /** The message in hand keeps its caller, who must hear if it is never handled. */
  void add(Object message, Turn turn) {
    Envelope envelope =
        turn.work() instanceof Letter letter && letter.opened() == message
            ? new Letter(message)
                .askedBy(Letter.asker(letter), letter.chain())
                .traced(letter.trace())
            : new Envelope(message);
    if (envelope instanceof Letter kept) {
      cell.messaging().instruments().noteTrace(kept, Tracer::stashed);
    }
    if (aside.size() < capacity) {
      aside.add(envelope);
    } else {
      String detail = "the stash of " + cell.label() + " is full; see orrery.node.stash-capacity";
      cell.refuse(envelope, Reason.BUFFER_FULL, detail);
    }
  }

  /** What is aside now is older than anything that is still waiting from an earlier return. */
  void returnAll() {
    while (!aside.isEmpty()) {
      returned.addFirst(aside.removeLast());
    }
  }

  void putBack(Envelope envelope) {
    returned.addFirst(envelope);
  }

  boolean hasReturned() {
    return !returned.isEmpty();
  }

  @Nullable Envelope next() {
    return returned.poll();
  }

  /** Hands over all that it has, the oldest first. */
  void drain(Consumer<Envelope> left) {
    returnAll();
    for (Envelope next; (next = returned.poll()) != null; ) {
      left.accept(next);
    }
  }

  /** Other threads get a recent answer. */
  int size() {
    return aside.size() + returned.size();
  }
}
