package dev.orrery.cluster.internal.arbiter;

import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster's row in PostgreSQL or SQLite. It keeps at most one connection between calls. */
final class TableStore implements Store {
  private static final Logger LOG = LoggerFactory.getLogger(TableStore.class);

  /**
   * PostgreSQL's states for a lost connection, a server that is read-only, a transaction that lost
   * a race, a shortage, a lock and a shutdown. 08004 asks for a password.
   */
  private static final Pattern PASSING = Pattern.compile("(?!08004)(08|25|40|53|55|57)...");

  private static final int SQLITE_BUSY = 5;

  private record Session(Connection connection, Table table) {}

  private interface Work {
    Entry on(Table table, Connection connection) throws SQLException;
  }

  private final AtomicReference<@Nullable Session> resting = new AtomicReference<>();
  private final Connector connector;
  private final String cluster;

  /** A table that goes missing later is not made again, since that would roll the record back. */
  private volatile boolean established;

  private volatile boolean closed;

  TableStore(Connector connector, String cluster) {
    this.connector = connector;
    this.cluster = cluster;
  }

  @Override
  public Entry read() {
    return use((table, connection) -> table.read(connection, cluster));
  }

  @Override
  public Entry compareAndSet(Entry next) {
    return use(
        (table, connection) ->
            table.write(connection, cluster, next) ? next : table.read(connection, cluster));
  }

  @Override
  public void close() {
    closed = true;
    Session last = resting.getAndSet(null);
    if (last != null) {
      discard(last.connection);
    }
  }

  @Override
  public String toString() {
    return connector.name();
  }

  private Entry use(Work work) {
    Session rested = resting.getAndSet(null);
    Connection connection = null;
    try {
      connection = rested != null ? rested.connection : connector.source().connect();
      Table table = rested != null ? rested.table : Table.prepare(connection);
      if (!established) {
        table.establish(connection);
        established = true;
      }
      Entry entry = work.on(table, connection);
      if (!connector.pooled() && resting.compareAndSet(null, new Session(connection, table))) {
        connection = null;
      }
      return entry;
    } catch (SQLException e) {
      throw explain(e);
    } finally {
      if (connection != null) {
        discard(connection);
      }
      if (closed) {
        close();
      }
    }
  }

  private ArbiterException explain(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    String said =
        String.valueOf(e.getMessage()).lines().findFirst().orElse("").replaceAll("\\.$", "");
    Throwable cause = e.getCause();
    String problem =
        "The arbiter %s failed: %s%s"
            .formatted(this, said, cause == null ? "" : " (" + cause + ")");
    if (e instanceof SQLTransientException
        || PASSING.matcher(state).matches()
        || e.getErrorCode() == SQLITE_BUSY) {
      return ArbiterException.passing(problem, e);
    }
    String remedy =
        switch (state) {
          case "08004", "28000", "28P01" ->
              "Check orrery.cluster.arbiter-user and orrery.cluster.arbiter-password";
          case "42501" ->
              "Its user needs SELECT, INSERT and UPDATE on orrery_arbiter, and CREATE on the schema"
                  + " until that table exists";
          default -> "Check orrery.cluster.arbiter";
        };
    return ArbiterException.lasting(problem + ". " + remedy, e);
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("A connection to the arbiter did not close cleanly", e);
    }
  }
}
