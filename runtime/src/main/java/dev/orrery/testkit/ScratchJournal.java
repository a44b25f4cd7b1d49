package dev.orrery.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.durable.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A test node's journal, on a temporary SQLite file that is made on first use. For any thread. */
final class ScratchJournal {
  private final Config config;
  private @Nullable Path folder;
  private @Nullable Journal journal;
  private boolean ended;

  ScratchJournal(Config config) {
    this.config = config;
  }

  synchronized Journal get() {
    if (journal == null) {
      if (ended) {
        throw new IllegalStateException("The test node is closed");
      }
      try {
        folder = folder == null ? Files.createTempDirectory("orrery-test-node") : folder;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      String url = "jdbc:sqlite:" + folder.resolve("journal.db").toUri();
      journal =
          Journal.open(
              ConfigFactory.parseMap(Map.of("orrery.durable.url", url)).withFallback(config));
    }
    return journal;
  }

  /** Closes the journal, and passes its file on to the one that this returns. */
  synchronized ScratchJournal handOver() {
    if (ended) {
      throw new IllegalStateException("A test node that was closed or restarted cannot restart");
    }
    ScratchJournal next = new ScratchJournal(config);
    next.folder = folder;
    folder = null;
    close();
    return next;
  }

  /** Closes the journal, and deletes its file. */
  synchronized void close() {
    ended = true;
    if (journal != null) {
      journal.close();
    }
    if (folder != null) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
        Files.delete(folder);
        folder = null;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
