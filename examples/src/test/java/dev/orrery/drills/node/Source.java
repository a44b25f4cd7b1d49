package dev.orrery.drills.node;

import dev.orrery.Handle;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.drills.node.Book.Mark;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Sends one stream at a steady rate whatever becomes of it, mixing tell, ask and send. */
final class Source implements Service<String> {
  private static final int TICKS_PER_SECOND = 50;

  private final Handle<Traffic> target;
  private final String stream;
  private final Book book;
  private final int perTick;
  private final byte[] padding;
  private CompletableFuture<Void> lastSend = CompletableFuture.completedFuture(null);

  Source(Handle<Traffic> target, String stream, Book book, int perSecond, int paddingBytes) {
    this.target = target;
    this.stream = stream;
    this.book = book;
    this.perTick = perSecond / TICKS_PER_SECOND;
    this.padding = new byte[paddingBytes];
  }

  @Override
  public void onStart(ServiceContext<String> context) {
    context.every(Duration.ofSeconds(1).dividedBy(TICKS_PER_SECOND), "tick");
  }

  @Override
  public void receive(ServiceContext<String> context, String tick) {
    for (int i = 0; i < perTick; i++) {
      int number = book.next();
      if (number % 16 == 5) {
        CompletionStage<Integer> answer =
            target.ask(reply -> new Traffic.Question(stream, number, reply));
        follow(book, number, answer, number);
      } else if (number % 16 == 11 && lastSend.isDone()) {
        // A send ignores every bound, so only one is under way at a time.
        lastSend = target.send(new Traffic.Note(stream, number, padding)).toCompletableFuture();
        follow(book, number, lastSend, null);
      } else {
        target.tell(new Traffic.Note(stream, number, padding));
      }
    }
  }

  /** Writes down how a stage ends. One that gives the wrong value stays open in the book. */
  static <T> void follow(Book book, int number, CompletionStage<T> stage, T expected) {
    book.mark(number, Mark.AWAITED);
    stage.whenComplete(
        (value, error) -> {
          if (error != null) {
            book.failed(number, Books.unwrap(error));
          } else if (Objects.equals(value, expected)) {
            book.mark(number, Mark.COMPLETED);
          }
        });
  }
}
