package dev.orrery.drills.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.drills.node.Book;
import dev.orrery.drills.node.Book.Mark;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ledger can fail. */
class AccountTest {
  private Account account;
  private Book book;

  @BeforeEach
  void sendThree(@TempDir Path directory) {
    account = new Account(directory, "s");
    book = new Book(directory, "s");
    IntStream.range(0, 3).forEach(i -> book.next());
  }

  @Test
  void handledAndReportedMessagesBalance() {
    handle(0, 1);
    book.mark(1, Mark.DOUBTED);
    book.mark(2, Mark.REFUSED);
    assertThat(account.breaches()).isEmpty();
  }

  @Test
  void lossRepetitionAndDisorderAreCaught() {
    handle(2, 2, 1);
    assertThat(account.breaches())
        .containsExactly(
            "s #0 vanished", "s #1 was handled out of order", "s #2 was handled twice");
  }

  @Test
  void falseReportsStraysAndOpenCallsAreCaught() {
    handle(0, 1, 2);
    book.mark(0, Mark.REFUSED);
    book.mark(1, Mark.STRAYED);
    book.mark(2, Mark.AWAITED);
    assertThat(account.breaches())
        .containsExactly(
            "s #0 was handled, though its sender was told that it never would be",
            "s #1 reached a later run of its node",
            "s #2 has a call that never ended");
  }

  @Test
  void aCrashExcusesOnlyWhatTheProcessCouldHaveHeld() {
    handle(1);
    account.receiverCrashed();
    book.next();
    assertThat(account.breaches()).containsExactly("s #0 vanished", "s #3 vanished");
  }

  private void handle(int... numbers) {
    IntStream.of(numbers).forEach(book::handled);
  }
}
