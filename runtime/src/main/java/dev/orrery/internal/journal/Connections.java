package dev.orrery.internal.journal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lends a bounded number of connections, in auto-commit mode. Thread-safe. */
final class Connections implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Connections.class);

  /** A connection that rested for longer may have died with a restart of the database. */
  private static final long TRUSTED_NANOS = SECONDS.toNanos(1);

  /** What is done with a connection. */
  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  private record Resting(Connection connection, long sinceNanos) {}

  private final Database database;
  private final Dialect dialect;
  private final Duration timeout;
  private final Environment environment;
  private final Turns turns;
  private final Deque<Resting> resting = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  Connections(
      Database database, Dialect dialect, int most, Duration timeout, Environment environment) {
    this.database = database;
    this.dialect = dialect;
    this.timeout = timeout;
    this.environment = environment;
    this.turns = new Turns(most);
  }

  <T> T use(Environment.Access access, Work<T> work) throws SQLException {
    if (closed) {
      throw new SQLException("the journal is closed");
    }
    CompletableFuture<Void> turn = turns.ask();
    try {
      if (!environment.await(turn, timeout)) {
        throw new SQLTimeoutException(
            "no connection came free within orrery.durable.timeout; see orrery.durable.readers");
      }
      return environment.exchange(access, () -> lend(work));
    } finally {
      turns.end(turn);
    }
  }

  private <T> T lend(Work<T> work) throws SQLException {
    Connection connection = null;
    try {
      connection = rested();
      if (connection == null) {
        connection = database.connect();
        connection.setAutoCommit(true);
        dialect.prepare(connection, timeout);
      }
      T result = work.on(connection);
      if (!database.pooled()) {
        resting.push(new Resting(connection, environment.nanoTime()));
        connection = null;
      }
      return result;
    } catch (SQLException e) {
      discardResting(); // What broke this connection has probably broken them too.
      throw e;
    } finally {
      if (connection != null) {
        discard(connection);
      }
      if (closed) {
        discardResting();
      }
    }
  }

  private @Nullable Connection rested() throws SQLException {
    Resting last = resting.poll();
    if (last == null) {
      return null;
    }
    if (environment.nanoTime() - last.sinceNanos < TRUSTED_NANOS || last.connection.isValid(1)) {
      return last.connection;
    }
    discard(last.connection);
    discardResting();
    return null;
  }

  private void discardResting() {
    for (Resting next = resting.poll(); next != null; next = resting.poll()) {
      discard(next.connection);
    }
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("A connection to the journal did not close cleanly", e);
    }
  }

  @Override
  public void close() {
    closed = true;
    discardResting();
  }
}
