package dev.orrery.examples.pipeline;

import dev.orrery.Handle;
import dev.orrery.Node;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** Reads files no faster than the counters count them, so their size does not affect memory. */
final class Feeder {
  private static final int CHUNK_CHARS = 64 * 1024;

  /** Awaiting each send by itself would leave the link idle for a round trip per chunk. */
  private static final int IN_FLIGHT = 8;

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final List<Handle<String>> channels;
  private final Queue<CompletableFuture<Void>> inFlight = new ArrayDeque<>();
  private int turn;

  private Feeder(List<Handle<String>> channels) {
    this.channels = channels;
  }

  /** Blocks until the counters on these nodes have counted the files. */
  static Map<String, Long> count(Node node, List<String> counters, List<Path> files)
      throws IOException {
    Feeder feeder = new Feeder(counters.stream().map(Counter::chunks).map(node::lookup).toList());
    for (Path file : files) {
      feeder.feed(file);
    }
    feeder.inFlight.forEach(CompletableFuture::join);

    Map<String, Long> counts = new HashMap<>();
    for (String name : counters) {
      Handle<Counter.NextPage> counter = node.lookup(Counter.totals(name));
      Map<String, Long> page;
      do {
        page = counter.call(Counter.NextPage::new, PATIENCE);
        page.forEach((word, count) -> counts.merge(word, count, Long::sum));
      } while (!page.isEmpty());
    }
    return counts;
  }

  private void feed(Path file) throws IOException {
    CharBuffer text = CharBuffer.allocate(CHUNK_CHARS);
    try (Reader in = Files.newBufferedReader(file)) {
      while (in.read(text) >= 0) {
        if (!text.hasRemaining()) {
          int end = endOfLastWholeWord(text.flip());
          send(text.subSequence(0, end).toString());
          text.position(end).compact();
        }
      }
      send(text.flip().toString());
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    }
  }

  private static int endOfLastWholeWord(CharBuffer text) throws IOException {
    int end = text.length() - (Character.isHighSurrogate(text.get(text.length() - 1)) ? 1 : 0);
    while (end > 0) {
      int last = Character.codePointBefore(text, end);
      if (!PlainCount.isInWord(last)) {
        return end;
      }
      end -= Character.charCount(last);
    }
    throw PlainCount.wordTooLong();
  }

  private void send(String chunk) {
    if (inFlight.size() == IN_FLIGHT) {
      inFlight.remove().join();
    }
    turn = (turn + 1) % channels.size();
    inFlight.add(channels.get(turn).send(chunk).toCompletableFuture());
  }
}
