package dev.orrery.examples.pipeline;

import dev.orrery.Channel;
import dev.orrery.Dispatcher;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.StreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A counting node: it reads a stream of text, and channel threads compete for the chunks. */
final class Counter implements Service<Counter.Count> {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}]+");
  private static final int THREADS = 2;
  private static final int WAITING_CHUNKS = 8;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** The totals are a stream too, since they may be too many for one message. */
  record Count(Flow.Publisher<String> text, Reply<Flow.Publisher<Total>> totals) {}

  record Total(String word, long count) {}

  static Key<Count> key(String nodeName) {
    return Key.of("counter/" + nodeName, Count.class);
  }

  static void start(Node node) {
    node.spawn(
        Spec.of(Count.class, Counter::new).named(key(node.name())).on(Dispatcher.sequential()));
  }

  @Override
  public void receive(ServiceContext<Count> context, Count request) {
    request.totals().complete(context.writeStream(out -> count(context, request.text(), out)));
  }

  private static void count(
      ServiceContext<Count> context, Flow.Publisher<String> stream, Consumer<Total> out) {
    Node node = context.node();
    Channel<String> chunks =
        node.channel(Key.of("chunks/" + node.name(), String.class), WAITING_CHUNKS);
    List<Map<String, Long>> tallies = new ArrayList<>();
    for (int i = 1; i <= THREADS; i++) {
      Map<String, Long> tally = new HashMap<>(); // Only its own thread writes it.
      tallies.add(tally);
      chunks.read(Dispatcher.thread("count-" + i), chunk -> count(chunk, tally));
    }
    try (chunks;
        StreamReader<String> text = context.readStream(stream)) {
      for (String chunk : text) {
        context.await(chunks.send(chunk, PATIENCE));
      }
    }
    context.await(chunks.drained());
    tallies.forEach(tally -> tally.forEach((word, count) -> out.accept(new Total(word, count))));
  }

  private static void count(String chunk, Map<String, Long> tally) {
    for (Matcher word = WORD.matcher(chunk); word.find(); ) {
      tally.merge(word.group().toLowerCase(Locale.ROOT), 1L, Long::sum);
    }
  }
}
