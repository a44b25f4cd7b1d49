package dev.orrery.drills.ledger;

import static dev.orrery.drills.node.Book.Mark.AWAITED;
import static dev.orrery.drills.node.Book.Mark.COMPLETED;
import static dev.orrery.drills.node.Book.Mark.DENIED;
import static dev.orrery.drills.node.Book.Mark.DOUBTED;
import static dev.orrery.drills.node.Book.Mark.FAILED;
import static dev.orrery.drills.node.Book.Mark.HANDLED;
import static dev.orrery.drills.node.Book.Mark.OVERTAKEN;
import static dev.orrery.drills.node.Book.Mark.REFUSED;
import static dev.orrery.drills.node.Book.Mark.STRAYED;

import dev.orrery.Reason;
import dev.orrery.drills.node.Book;
import dev.orrery.drills.node.Book.Mark;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Holds the book of one stream to the promises. */
public final class Account {
  private final String stream;
  private final Book book;

  /** What a crashed process may have held in memory. */
  private final BitSet excused = new BitSet();

  private boolean senderCrashed;

  public Account(Path directory, String stream) {
    this.stream = stream;
    this.book = new Book(directory, stream);
  }

  public Book book() {
    return book;
  }

  /** Call once the process is dead: nothing that is sent later can have been in it. */
  public void receiverCrashed() {
    int reached = book.reached();
    excused.set(reached, book.sent());
  }

  /** Call once the process is dead. */
  public void senderCrashed() {
    receiverCrashed();
    senderCrashed = true;
  }

  public long count(Mark mark) {
    return IntStream.range(0, book.sent()).filter(number -> has(number, mark)).count();
  }

  /** How many of its calls and sends failed for this reason. */
  public long failures(Reason reason) {
    Optional<Reason> wanted = Optional.of(reason);
    return IntStream.range(0, book.sent()).filter(n -> book.failure(n).equals(wanted)).count();
  }

  /** The first broken promises. Those about messages that are still on their way will clear. */
  public List<String> breaches() {
    return IntStream.range(0, book.sent())
        .boxed()
        .flatMap(n -> breach(n).map(what -> "%s #%d %s".formatted(stream, n, what)).stream())
        .limit(3)
        .toList();
  }

  private Optional<String> breach(int number) {
    boolean handled = has(number, HANDLED);
    int endings =
        book.count(number, COMPLETED) + book.count(number, DENIED) + book.count(number, FAILED);
    if (book.count(number, HANDLED) > 1) {
      return Optional.of("was handled twice");
    } else if (has(number, OVERTAKEN)) {
      return Optional.of("was handled out of order");
    } else if (has(number, STRAYED)) {
      return Optional.of("reached a later run of its node");
    } else if (book.count(number, REFUSED) > 1 || book.count(number, DOUBTED) > 1) {
      return Optional.of("was reported twice");
    } else if (handled && (has(number, REFUSED) || has(number, DENIED))) {
      return Optional.of("was handled, though its sender was told that it never would be");
    } else if (!handled && !has(number, REFUSED) && !has(number, DOUBTED) && !excused.get(number)) {
      return Optional.of("vanished");
    } else if (!senderCrashed && endings != book.count(number, AWAITED)) {
      return Optional.of("has a call that never ended");
    }
    return Optional.empty();
  }

  private boolean has(int number, Mark mark) {
    return book.count(number, mark) > 0;
  }

  @Override
  public String toString() {
    return stream;
  }
}
