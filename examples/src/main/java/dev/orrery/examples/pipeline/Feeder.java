package dev.orrery.examples.pipeline;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.StreamReader;
import dev.orrery.examples.pipeline.Counter.Count;
import dev.orrery.examples.pipeline.Counter.Total;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/**
 * Streams text to one counter, no faster than that counts, so the files' size does not affect
 * memory. The feeders share the chunks, and a quicker counter gets more.
 */
record Feeder(Chunks chunks) implements Service<Feeder.Feed> {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration LONGEST_COUNT = Duration.ofDays(1);

  record Feed(Handle<Count> counter, Reply<Map<String, Long>> counts) {}

  /** Blocks until the counters on these nodes have counted the files. */
  static Map<String, Long> count(Node node, List<String> counters, List<Path> files)
      throws IOException {
    try (Chunks chunks = new Chunks(files)) {
      Spec<Feed> feeder = Spec.of(Feed.class, () -> new Feeder(chunks)).on(Dispatcher.sequential());
      List<CompletableFuture<Map<String, Long>>> parts =
          counters.stream()
              .map(name -> feed(node.spawn(feeder), node.lookup(Counter.key(name))))
              .toList();
      Map<String, Long> counts = new HashMap<>();
      parts.forEach(part -> part.join().forEach((word, n) -> counts.merge(word, n, Long::sum)));
      return counts;
    }
  }

  private static CompletableFuture<Map<String, Long>> feed(
      Handle<Feed> feeder, Handle<Count> counter) {
    return feeder
        .<Map<String, Long>>ask(reply -> new Feed(counter, reply), LONGEST_COUNT)
        .toCompletableFuture();
  }

  @Override
  public void receive(ServiceContext<Feed> context, Feed feed) {
    Flow.Publisher<String> text =
        context.writeStream(
            out -> {
              for (String chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
                out.accept(chunk);
              }
            });
    Flow.Publisher<Total> answer = feed.counter().call(reply -> new Count(text, reply), PATIENCE);
    Map<String, Long> counts = new HashMap<>();
    try (StreamReader<Total> totals = context.readStream(answer)) {
      for (Total total : totals) {
        counts.merge(total.word(), total.count(), Long::sum);
      }
    }
    feed.counts().complete(counts);
    context.stop();
  }
}
