package dev.orrery.drills.node;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Spec;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** A slow service, and a sender whose only brake is the stage of {@code send}. */
public final class Flood {
  /** How many messages the sender sends before it awaits the last of them. */
  public static final int BATCH = 256;

  public static final int MESSAGE_BYTES = 8192;

  private static final Key<Traffic.Note> SLOW = Key.of("slow", Traffic.Note.class);

  private Flood() {}

  /** Takes at most 2,000 messages a second. */
  static Handle<Traffic.Note> receiver(Node node, Books books) {
    return node.spawn(
        Spec.<Traffic.Note>of(
                Traffic.Note.class,
                () ->
                    (context, note) -> {
                      books.of(note.stream()).handled(note.number());
                      if (note.number() % 20 == 0) {
                        context.sleep(Duration.ofMillis(10));
                      }
                    })
            .on(Dispatcher.sequential())
            .named(SLOW));
  }

  static Thread sender(Node node, Book book, String stream, Duration length) {
    Handle<Traffic.Note> slow = node.lookup(SLOW);
    long end = System.nanoTime() + length.toNanos();
    Runnable flood =
        () -> {
          while (System.nanoTime() - end < 0) {
            int number = book.next();
            CompletionStage<Void> room =
                slow.send(new Traffic.Note(stream, number, new byte[MESSAGE_BYTES]));
            Source.follow(book, number, room, null);
            if (number % BATCH == 0) {
              room.toCompletableFuture().join();
            }
          }
          Event.print("flooded", stream, book.sent());
        };
    return Thread.ofPlatform().name("flood").start(flood);
  }
}
