package dev.orrery.drills.journal;

import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.durable.Projection;
import dev.orrery.durable.StoredEvent;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionStage;

/** An application that uses all of the journal, for {@link Audit} to check after any faults. */
final class Books {
  static final int ACCOUNTS = 8;

  sealed interface Message {}

  /** Answers with the payment's number. */
  record Pay(String to, long amount, Reply<Long> reply) implements Message {}

  record Credit(String from, long number, long amount) implements Message {}

  /** Stores a secret, and then has a durable message erase it. */
  record Confide(String secret, Reply<Long> reply) implements Message {}

  record Forget() implements Message {}

  sealed interface Event {}

  record Paid(String to, long amount) implements Event {}

  record Credited(String from, long number, long amount) implements Event {}

  record Confided(String secret) implements Event {}

  record State(long balance, String secret) {}

  static final DurableType<Message, Event, State> ACCOUNT =
      DurableType.of(Key.of("account", Message.class), Event.class, State.class).snapshotEvery(5);

  static final DurableType<Message, Event, State> CUSTOMER =
      DurableType.of(Key.of("customer", Message.class), Event.class, State.class)
          .snapshotEvery(1)
          .dropEventsBeforeSnapshot();

  private static final class Service implements DurableService<Message, Event, State> {
    @Override
    public State initial() {
      return new State(0, "");
    }

    @Override
    public State apply(State state, Event event) {
      return new State(state.balance + change(event), event instanceof Confided c ? c.secret : "");
    }

    @Override
    public void receive(DurableContext<Message, Event, State> context, Message message) {
      long number = context.sequence() + 1;
      switch (message) {
        case Pay(String to, long amount, var reply) -> {
          Credit credit = new Credit(context.id(), number, amount);
          context.commit(c -> c.event(new Paid(to, amount)).tell(ACCOUNT, to, credit));
          reply.complete(number);
        }
        case Credit credit ->
            context.persist(new Credited(credit.from, credit.number, credit.amount));
        case Confide(String secret, var reply) -> {
          context.commit(c -> c.event(new Confided(secret)).remind(secret, Duration.ofDays(9)));
          context.commit(c -> c.tell(CUSTOMER, context.id(), new Forget()));
          reply.complete(number);
        }
        case Forget() -> context.erase();
      }
    }
  }

  /** A row for each id, with its balance and its secret. */
  private record Rows(String table) implements Projection.Handler<Event> {
    @Override
    public void reset(Connection connection) throws SQLException {
      update(
          connection,
          "CREATE TABLE IF NOT EXISTS $T (id TEXT PRIMARY KEY, balance BIGINT, secret TEXT)");
      update(connection, "DELETE FROM $T");
    }

    @Override
    public void handle(Connection connection, StoredEvent<Event> stored) throws SQLException {
      update(
          connection,
          "INSERT INTO $T VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET balance = $T.balance + excluded.balance",
          stored.id(),
          change(stored.event()),
          stored.event() instanceof Confided c ? c.secret : "");
    }

    @Override
    public void erased(Connection connection, String id) throws SQLException {
      update(connection, "DELETE FROM $T WHERE id = ?", id);
    }

    private void update(Connection connection, String sql, Object... values) throws SQLException {
      try (PreparedStatement statement = connection.prepareStatement(sql.replace("$T", table))) {
        for (int i = 0; i < values.length; i++) {
          statement.setObject(i + 1, values[i]);
        }
        statement.executeUpdate();
      }
    }
  }

  private Books() {}

  static long change(Event event) {
    return event instanceof Paid paid ? -paid.amount : event instanceof Credited in ? in.amount : 0;
  }

  static void host(Node node, Journal journal) {
    Hosting hosting = Hosting.anywhere().shards(4).passivation(Duration.ofSeconds(2));
    journal.deliverReminders(
        node, CUSTOMER, node.entities(CUSTOMER.key())::get, name -> new Forget());
    for (var type : List.of(CUSTOMER, ACCOUNT)) {
      String table = type.key().name() + "_rows";
      node.host()
          .singleton(
              Key.of(table, Projection.class),
              journal.projection(table, type, new Rows(table)),
              Hosting.anywhere());
      journal.entities(node.host(), type, Service::new, hosting);
    }
  }

  /** One request. If it is answered, the result is a promise that {@link Audit} can check. */
  static CompletionStage<String> request(Node node, Random random, String unique) {
    if (random.nextInt(4) == 0) {
      return node.entities(CUSTOMER.key())
          .get(unique)
          .<Long>ask(reply -> new Confide(Audit.secretOf(unique), reply))
          .thenApply(number -> "erased:" + unique);
    }
    String from = "a" + random.nextInt(ACCOUNTS);
    String to = "a" + random.nextInt(ACCOUNTS);
    long amount = 1L + random.nextInt(1_000_000);
    return node.entities(ACCOUNT.key())
        .get(from)
        .<Long>ask(reply -> new Pay(to, amount, reply))
        .thenApply(number -> Audit.payment(from, number, amount));
  }
}
