package dev.orrery.benchmarks.pekko;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.benchmarks.load.Appends;
import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.measure.Meter;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.persistence.AbstractPersistentActor;

/** A callee on Pekko Persistence JDBC, which commits one event before each answer. */
final class Appender extends AbstractPersistentActor {
  private static final String SCHEMA = "/schema/postgres/postgres-create-schema.sql";

  private final String id;

  private Appender(String id) {
    this.id = id;
  }

  static void measure(Meter meter, PekkoSettings settings, String url) throws Exception {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      createTables(statement);
      ActorSystem system = settings.persistent(url);
      List<Consumer<Calls>> callers =
          IntStream.range(0, Calls.CALLERS)
              .mapToObj(i -> Props.create(Appender.class, () -> new Appender("id-" + i)))
              .map(props -> Caller.spawn(system, system.actorOf(props)))
              .toList();
      Appends.measure(meter, callers, () -> countEvents(statement));
    }
  }

  /** The plugin's own tables for events, in the connection's schema. */
  private static void createTables(Statement statement) throws IOException, SQLException {
    try (InputStream script = requireNonNull(Appender.class.getResourceAsStream(SCHEMA))) {
      for (String sql : new String(script.readAllBytes(), UTF_8).split(";", -1)) {
        if (sql.contains("public.event_")) {
          statement.execute(sql.replace("public.", ""));
        }
      }
    }
  }

  private static long countEvents(Statement statement) throws SQLException {
    try (ResultSet rows = statement.executeQuery("SELECT count(*) FROM event_journal")) {
      return rows.next() ? rows.getLong(1) : 0;
    }
  }

  @Override
  public String persistenceId() {
    return id;
  }

  @Override
  public Receive createReceiveRecover() {
    return receiveBuilder().build();
  }

  @Override
  public Receive createReceive() {
    return receiveBuilder().match(Long.class, number -> persist(number, this::answer)).build();
  }

  private void answer(Long stored) {
    getSender().tell(stored + 1, ActorRef.noSender());
  }
}
