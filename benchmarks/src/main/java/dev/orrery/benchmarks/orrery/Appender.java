package dev.orrery.benchmarks.orrery;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.benchmarks.load.Appends;
import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Scratch;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.durable.StoredEvent;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A durable callee, which commits one event before each answer. */
final class Appender implements DurableService<Next, Appender.Asked, Long> {
  record Asked(long number) {}

  static final DurableType<Next, Asked, Long> TYPE =
      DurableType.of(Key.of("appender", Next.class), Asked.class, Long.class);

  static void measureSqlite(Meter meter) throws Exception {
    try (var scratch = Scratch.create()) {
      measure(meter, "jdbc:sqlite:" + scratch.folder().resolve("journal.db").toUri());
    }
  }

  static void measure(Meter meter, String url) throws Exception {
    var settings = ConfigFactory.load(ConfigFactory.parseMap(Map.of("orrery.durable.url", url)));
    try (Journal journal = Journal.open(settings);
        Node node = Node.start()) {
      List<Consumer<Calls>> callers =
          Caller.spawn(
              node, Calls.CALLERS, i -> node.spawn(journal.spec(TYPE, "id-" + i, Appender::new)));
      Appends.measure(meter, callers, () -> countEvents(journal));
    }
  }

  private static long countEvents(Journal journal) {
    long count = 0;
    List<StoredEvent<Asked>> page = journal.read(TYPE, 0, 10_000);
    while (!page.isEmpty()) {
      count += page.size();
      page = journal.read(TYPE, page.getLast().offset(), 10_000);
    }
    return count;
  }

  @Override
  public Long initial() {
    return 0L;
  }

  @Override
  public Long apply(Long lastAnswer, Asked event) {
    return event.number() + 1;
  }

  @Override
  public void receive(DurableContext<Next, Asked, Long> context, Next next) {
    next.reply().complete(context.persist(new Asked(next.number())));
  }
}
