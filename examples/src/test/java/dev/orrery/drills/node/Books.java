package dev.orrery.drills.node;

import dev.orrery.CallException;
import dev.orrery.DeadLetter;
import dev.orrery.drills.node.Book.Mark;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;

/** The books that one node writes in. For any thread. */
final class Books {
  private final Map<String, Book> open = new ConcurrentHashMap<>();
  private final Path directory;

  Books(Path directory) {
    this.directory = directory;
  }

  Book of(String stream) {
    return open.computeIfAbsent(stream, unused -> new Book(directory, stream));
  }

  void report(DeadLetter letter) {
    if (letter.message().orElse(null) instanceof Traffic.Numbered message) {
      of(message.stream())
          .mark(message.number(), letter.mayHaveArrived() ? Mark.DOUBTED : Mark.REFUSED);
    }
  }

  static CallException unwrap(Throwable error) {
    return (CallException) (error instanceof CompletionException ? error.getCause() : error);
  }
}
