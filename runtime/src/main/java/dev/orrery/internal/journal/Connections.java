package dev.orrery.internal.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.orrery.internal.dispatch.Machine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lends a bounded number of connections, in auto-commit mode, each for at most the timeout. Waiting
 * for one is no failure for as long as the database answers those ahead. Thread-safe.
 */
final class Connections implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Connections.class);

  /** A connection that rested for longer may have died with a restart of the database. */
  private static final long TRUSTED_NANOS = SECONDS.toNanos(1);

  /** After this many refusals in a row, the last one stands for all attempts of a while. */
  private static final int MANY_REFUSALS = 256;

  private static final long REFUSAL_NANOS = MILLISECONDS.toNanos(100);

  private record Resting(Connection connection, long sinceNanos) {}

  private record Lent(Connection connection, long sinceNanos, AtomicBoolean ended) {}

  private record Refusal(SQLException cause, long atNanos, int inARow) {}

  private final Database database;
  private final Dialect dialect;
  private final Duration timeout;
  private final Machine machine;
  private final int most;
  private final Permits permits;
  private final Deque<Resting> resting = new ConcurrentLinkedDeque<>();
  private final Queue<Lent> lent = new ConcurrentLinkedQueue<>();
  private volatile long answeredAtNanos;
  private volatile @Nullable Refusal refusal;
  private volatile boolean closed;

  Connections(Database database, Dialect dialect, int most, Duration timeout, Machine machine) {
    this.database = database;
    this.dialect = dialect;
    this.timeout = timeout;
    this.machine = machine;
    this.most = most;
    this.permits = new Permits(most);
    this.answeredAtNanos = machine.nanoTime();
  }

  int most() {
    return most;
  }

  Dialect dialect() {
    return dialect;
  }

  <T> List<T> query(String sql, Sql.Row<T> row, Object... parameters) throws SQLException {
    return use(connection -> dialect.query(connection, sql, row, parameters));
  }

  <T> T transaction(boolean writes, Sql.Work<T> work) throws SQLException {
    return use(connection -> dialect.transaction(connection, writes, work));
  }

  <T> T use(Sql.Work<T> work) throws SQLException {
    if (closed) {
      throw new SQLException("the journal is closed");
    }
    CompletableFuture<Void> permit = permits.ask();
    // An interrupt would close a virtual thread's socket.
    boolean interrupted = Thread.interrupted();
    try {
      if (!awaitWhileAnswering(permit, machine.nanoTime())) {
        throw silence(null);
      }
      interrupted |= Thread.interrupted();
      return lend(work);
    } finally {
      permits.release(permit);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Gives up only when the database has answered nobody for the timeout. */
  boolean awaitWhileAnswering(CompletableFuture<?> done, long sinceNanos) {
    for (long from = sinceNanos; ; from = answeredAtNanos) {
      long left = from + timeout.toNanos() - machine.nanoTime();
      if (machine.await(done, "the journal's database", left)) {
        return true;
      }
      if (answeredAtNanos - from <= 0) {
        return false;
      }
    }
  }

  SQLTimeoutException silence(@Nullable Throwable cause) {
    return new SQLTimeoutException(
        "no answer within orrery.durable.timeout (" + timeout.toMillis() + " ms)", cause);
  }

  private <T> T lend(Sql.Work<T> work) throws SQLException {
    Connection rested = rested();
    Lent loan =
        new Lent(rested != null ? rested : connect(), machine.nanoTime(), new AtomicBoolean());
    boolean reusable = false;
    try {
      lent.add(loan);
      if (rested == null) {
        loan.connection.setAutoCommit(true);
        dialect.prepare(loan.connection);
      }
      T result = work.on(loan.connection);
      answeredAtNanos = machine.nanoTime();
      reusable = !database.pooled();
      return result;
    } catch (SQLException e) {
      discardResting(); // What broke this connection has probably broken them too.
      // The driver's own timeout may come before the ticker has cut the connection.
      throw nanosLeft(loan) <= 0 && !(e instanceof Rejected) ? silence(e) : e;
    } finally {
      lent.remove(loan);
      if (loan.ended.compareAndSet(false, true) && reusable) {
        resting.push(new Resting(loan.connection, answeredAtNanos));
      } else {
        discard(loan.connection);
      }
      if (closed) {
        discardResting();
      }
    }
  }

  private Connection connect() throws SQLException {
    Refusal last = refusal;
    if (last != null
        && last.inARow == MANY_REFUSALS
        && machine.nanoTime() - last.atNanos < REFUSAL_NANOS) {
      throw new SQLException(last.cause.getMessage(), last.cause.getSQLState(), last.cause);
    }
    try {
      Connection connection = database.connect();
      refusal = null;
      return connection;
    } catch (SQLException e) {
      int inARow = last == null ? 1 : Math.min(MANY_REFUSALS, last.inARow + 1);
      refusal = new Refusal(e, machine.nanoTime(), inARow);
      throw e;
    }
  }

  /**
   * Cuts the connections whose time is up, since a driver's own timeout covers only reads. Returns
   * how long it is until the next one's can be.
   */
  long abortOverdue() {
    long next = timeout.toNanos();
    for (Lent loan : lent) {
      long left = nanosLeft(loan);
      if (left > 0) {
        next = Math.min(next, left);
      } else if (loan.ended.compareAndSet(false, true)) {
        // Closing a TLS socket may itself wait.
        machine.startVirtual("orrery-journal-abort", () -> abort(loan.connection));
      }
    }
    return next;
  }

  private long nanosLeft(Lent loan) {
    return loan.sinceNanos + timeout.toNanos() - machine.nanoTime();
  }

  private static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.debug("A connection to the journal could not be cut", e);
    }
  }

  private @Nullable Connection rested() throws SQLException {
    Resting last = resting.poll();
    if (last == null) {
      return null;
    }
    if (machine.nanoTime() - last.sinceNanos < TRUSTED_NANOS || last.connection.isValid(1)) {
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
