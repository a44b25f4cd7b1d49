package dev.orrery.examples.pipeline;

import dev.orrery.Channel;
import dev.orrery.Dispatcher;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A counting node: channel threads compete for chunks of text, and this hands in their totals. */
final class Counter implements Service<Counter.NextPage> {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}]+");
  private static final int THREADS = 2;
  private static final int WAITING_CHUNKS = 8;
  private static final int PAGE_CHARS = 100_000;

  /** Ends the count and asks for some of its totals, which may be too many for one message. */
  record NextPage(Reply<Map<String, Long>> reply) {}

  private final List<Map<String, Long>> tallies = new ArrayList<>();
  private final Channel<String> chunks;
  private Iterator<Map.Entry<String, Long>> rest = Collections.emptyIterator();

  private Counter(Node node) {
    chunks = node.channel(chunks(node.name()), WAITING_CHUNKS);
    for (int i = 1; i <= THREADS; i++) {
      Map<String, Long> tally = new HashMap<>(); // Only its own thread writes it.
      tallies.add(tally);
      chunks.read(Dispatcher.thread("count-" + i), chunk -> count(chunk, tally));
    }
  }

  static Key<String> chunks(String nodeName) {
    return Key.of("chunks/" + nodeName, String.class);
  }

  static Key<NextPage> totals(String nodeName) {
    return Key.of("totals/" + nodeName, NextPage.class);
  }

  static void start(Node node) {
    Counter counter = new Counter(node);
    node.spawn(
        Spec.of(NextPage.class, () -> counter)
            .named(totals(node.name()))
            .on(Dispatcher.sequential()));
  }

  @Override
  public void receive(ServiceContext<NextPage> context, NextPage request) {
    chunks.close();
    context.await(chunks.drained());
    while (!rest.hasNext() && !tallies.isEmpty()) {
      rest = tallies.removeLast().entrySet().iterator();
    }
    Map<String, Long> page = new HashMap<>();
    for (int chars = 0; rest.hasNext() && chars < PAGE_CHARS; ) {
      Map.Entry<String, Long> word = rest.next();
      page.put(word.getKey(), word.getValue());
      chars += word.getKey().length();
    }
    request.reply().complete(Collections.unmodifiableMap(page));
  }

  private static void count(String chunk, Map<String, Long> tally) {
    for (Matcher word = WORD.matcher(chunk); word.find(); ) {
      tally.merge(word.group().toLowerCase(Locale.ROOT), 1L, Long::sum);
    }
  }
}
