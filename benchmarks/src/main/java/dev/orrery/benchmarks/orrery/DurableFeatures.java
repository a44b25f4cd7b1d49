package dev.orrery.benchmarks.orrery;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Postgres;
import dev.orrery.benchmarks.measure.Unit;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.durable.Projection;
import dev.orrery.durable.StoredEvent;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Read models, durable messages, erasure and one id's events, on PostgreSQL. */
final class DurableFeatures {
  private static final int ENTITIES = 100;
  private static final int EVENTS_PER_ID = 100;
  private static final Duration PATIENCE = Duration.ofSeconds(Check.PATIENCE_SECONDS);

  sealed interface Message {}

  record Add(int events, Reply<Long> reply) implements Message {}

  /** Is stored as an event, and passed on to the next entity while it has hops left. */
  record Token(long hops) implements Message {}

  record Erase(Reply<Long> reply) implements Message {}

  record Added(long amount) {}

  private static final DurableType<Message, Added, Long> TYPE =
      DurableType.of(Key.of("counter", Message.class), Added.class, Long.class);

  private record Counter(Semaphore arrived) implements DurableService<Message, Added, Long> {
    @Override
    public Long initial() {
      return 0L;
    }

    @Override
    public Long apply(Long sum, Added event) {
      return sum + event.amount;
    }

    @Override
    public void receive(DurableContext<Message, Added, Long> context, Message message) {
      switch (message) {
        case Add(int events, var reply) ->
            reply.complete(context.persistAll(Collections.nCopies(events, new Added(1))));
        case Token(long hops) when hops > 0 -> {
          String next = Integer.toString((Integer.parseInt(context.id()) + 1) % ENTITIES);
          context.commit(c -> c.event(new Added(1)).tell(TYPE, next, new Token(hops - 1)));
        }
        case Token last -> {
          context.persist(new Added(1));
          arrived.release();
        }
        case Erase(var reply) -> {
          context.erase();
          reply.complete(context.state());
        }
      }
    }
  }

  /** A row for each id, written by one statement for each event. */
  private static class Sums implements Projection.Handler<Added> {
    @Override
    public void reset(Connection connection) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE IF NOT EXISTS sums (id TEXT PRIMARY KEY, total BIGINT)");
        statement.execute("TRUNCATE sums");
      }
    }

    @Override
    public void handle(Connection connection, StoredEvent<Added> stored) throws SQLException {
      add(connection, Map.of(stored.id(), stored.event().amount));
    }

    static void add(Connection connection, Map<String, Long> amounts) throws SQLException {
      String sql =
          "INSERT INTO sums VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET total = sums.total + excluded.total";
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        for (Map.Entry<String, Long> amount : amounts.entrySet()) {
          statement.setString(1, amount.getKey());
          statement.setLong(2, amount.getValue());
          statement.addBatch();
        }
        statement.executeBatch();
      }
    }
  }

  /** The same, written by one JDBC batch for each batch of events. */
  private static final class BatchedSums extends Sums {
    @Override
    public void handleAll(Connection connection, List<StoredEvent<Added>> batch)
        throws SQLException {
      Map<String, Long> amounts = new HashMap<>();
      batch.forEach(stored -> amounts.merge(stored.id(), stored.event().amount, Long::sum));
      add(connection, amounts);
    }
  }

  private interface Part {
    void measure(DurableFeatures on) throws Exception;
  }

  private final Meter meter;
  private final Journal journal;
  private final Node node;
  private final Semaphore arrived = new Semaphore(0);
  private final Entities<Message> counters;

  private DurableFeatures(Meter meter, Journal journal, Node node) {
    this.meter = meter;
    this.journal = journal;
    this.node = node;
    counters = journal.entities(node.host(), TYPE, () -> new Counter(arrived), Hosting.anywhere());
  }

  static void measure(Meter meter) throws Exception {
    for (Part part :
        List.<Part>of(
            DurableFeatures::messages, DurableFeatures::readModel, DurableFeatures::oneId)) {
      Postgres.inOwnSchema(
          url -> {
            var settings = ConfigFactory.parseMap(Map.of("orrery.durable.url", url));
            try (Journal journal = Journal.open(ConfigFactory.load(settings));
                Node node = Node.start()) {
              part.measure(new DurableFeatures(meter, journal, node));
            }
          });
    }
  }

  private void messages() throws Exception {
    long[] events = {0};
    for (int tokens : new int[] {10, 1}) {
      Meter.Batch ring =
          messages -> {
            int all = ENTITIES * tokens;
            long hops = Math.max(1, messages / all);
            IntStream.range(0, all)
                .forEach(i -> counters.get("" + i % ENTITIES).tell(new Token(hops)));
            if (!arrived.tryAcquire(all, Check.PATIENCE_SECONDS, TimeUnit.SECONDS)) {
              throw new TimeoutException("A durable message never arrived");
            }
            events[0] += all * (hops + 1);
            return all * hops;
          };
      meter.rate("messages, " + tokens + " in flight each", ring);
    }
    Check.equal("Events", events[0], number("SELECT count(*) FROM orrery_events"));
    Check.equal("Messages left", 0, number("SELECT count(*) FROM orrery_messages"));
  }

  private void readModel() throws Exception {
    Handle<Projection> simple = node.spawn(journal.projection("simple", TYPE, new Sums()));
    add("0", 1).join();
    awaitCaughtUp(simple);
    long[] total = {1};
    for (int round = -1; round < meter.effort().rounds(); round++) {
      long[] nanos = new long[meter.effort().size(100)];
      for (int i = 0; i < nanos.length; i++) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(3));
        long start = System.nanoTime();
        total[0] = add("0", 1).join();
        await(() -> number("SELECT total FROM sums WHERE id = '0'") == total[0], 100_000);
        nanos[i] = System.nanoTime() - start;
      }
      if (round >= 0) {
        meter.report("call to row, median", Unit.MILLISECONDS, median(nanos) / 1e6);
      }
    }
    simple.call(Projection.pause());
    int ids = meter.effort().size(200);
    fill(1, ids);
    rebuild("rebuild, a statement per event", simple, total[0] + (long) ids * EVENTS_PER_ID, 1);
    Handle<Projection> batched = node.spawn(journal.projection("batched", TYPE, new BatchedSums()));
    batched.call(Projection.pause());
    fill(1 + ids, 4 * ids);
    rebuild(
        "rebuild, in batches",
        batched,
        total[0] + 5L * ids * EVENTS_PER_ID,
        meter.effort().rounds());
  }

  private void rebuild(String figure, Handle<Projection> projection, long events, int rounds)
      throws Exception {
    for (int round = -1; round < rounds; round++) {
      projection.call(Projection.rebuild());
      long start = System.nanoTime();
      projection.call(Projection.resume());
      awaitCaughtUp(projection);
      double rate = Meter.perSecond(events, start);
      projection.call(Projection.pause());
      Check.equal("The read model's total", events, number("SELECT sum(total) FROM sums"));
      if (round >= 0) {
        meter.report(figure, Unit.PER_SECOND, rate);
      }
    }
  }

  private void oneId() {
    int small = Math.max(2, meter.effort().size(400));
    fill(0, small);
    costsOfOneId(small);
    double[] before = costsOfOneId(small);
    fill(small, 9 * small);
    double[] after = costsOfOneId(small);
    meter.report("read one id", Unit.MILLISECONDS, before[0] / 1e6);
    meter.report("erase one id", Unit.MILLISECONDS, before[1] / 1e6);
    meter.report("read, ten times the journal", Unit.TIMES, after[0] / before[0]);
    meter.report("erase, ten times the journal", Unit.TIMES, after[1] / before[1]);
  }

  /** The medians of reading and of erasing. What it erases it stores again. */
  private double[] costsOfOneId(int ids) {
    double read =
        medianOver(
            ids,
            id ->
                Check.equal("Events", EVENTS_PER_ID, journal.read(TYPE, "" + id, 1, 1000).size()));
    double erase =
        medianOver(
            ids / 2, id -> Check.equal("The sum", 0, counters.get("" + id).<Long>call(Erase::new)));
    fill(0, ids / 2);
    return new double[] {read, erase};
  }

  private static double medianOver(int ids, IntConsumer action) {
    long[] nanos = new long[ids];
    for (int id = 0; id < ids; id++) {
      long start = System.nanoTime();
      action.accept(id);
      nanos[id] = System.nanoTime() - start;
    }
    return median(nanos);
  }

  private static double median(long[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }

  private void fill(int firstId, int ids) {
    IntStream.range(firstId, firstId + ids)
        .mapToObj(id -> add("" + id, EVENTS_PER_ID))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private CompletableFuture<Long> add(String id, int events) {
    return counters
        .get(id)
        .<Long>ask(reply -> new Add(events, reply), PATIENCE)
        .toCompletableFuture();
  }

  private void awaitCaughtUp(Handle<Projection> projection) throws TimeoutException {
    projection.call(Projection.status());
    String behind =
        "SELECT count(*) FROM orrery_projections WHERE NOT paused AND journal_offset < (SELECT last_offset FROM orrery_journal)";
    await(() -> number(behind) == 0, 5_000_000);
  }

  private static void await(BooleanSupplier condition, long pauseNanos) throws TimeoutException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new TimeoutException("The read model never caught up");
      }
      LockSupport.parkNanos(pauseNanos);
    }
  }

  private long number(String sql) {
    return journal.query(
        connection -> {
          try (Statement statement = connection.createStatement();
              ResultSet rows = statement.executeQuery(sql)) {
            return rows.next() ? rows.getLong(1) : 0L;
          }
        });
  }
}
