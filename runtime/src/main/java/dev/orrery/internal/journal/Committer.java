package dev.orrery.internal.journal;


import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The thread that writes. Whatever arrives during one commit shares the next; it never waits for a
 * batch to fill. Each writer blocks for its outcome, so the queue holds at most one append each.
 */
final class Committer implements AutoCloseable {
  private static final int BATCH_APPENDS = 1024;
  private static final long BATCH_CHARS = 1 << 20;
  private static final String LAST_COMMIT =
      "SELECT revision, commit_id FROM orrery_streams WHERE type = ? AND id = ?";

  /** Compared by identity. */
  private static final class Pending extends CompletableFuture<Outcome> {
    final Append append;

    Pending(Append append) {
      this.append = append;
    }
  }

  private final Connections connections;
  private final Dialect dialect;
  private final Duration timeout;
  private final Environment environment;
  private final ReentrantLock lock = new ReentrantLock();
  private final Set<Pending> queue = new LinkedHashSet<>();
  private boolean closed;
  private CompletableFuture<Void> drained = CompletableFuture.completedFuture(null);
  private boolean writing;

  Committer(Connections connections, Dialect dialect, Duration timeout, Environment environment) {
    this.connections = connections;
    this.dialect = dialect;
    this.timeout = timeout;
    this.environment = environment;
  }

  /** Blocks for at most the timeout. An interrupt does not end the wait. */
  Outcome commit(Append append) {
    Pending pending = new Pending(append);
    lock.lock();
    try {
      if (closed) {
        return new Outcome.Failed(new SQLException("the journal is closed"), false);
      }
      queue.add(pending);
      if (!writing) {
        writing = true;
        CompletableFuture<Void> end = new CompletableFuture<>();
        drained = end;
        environment.execute(
            () -> {
              run();
              end.complete(null);
            });
      }
    } finally {
      lock.unlock();
    }
    return environment.await(pending, timeout) ? pending.join() : withdraw(pending);
  }

  private Outcome withdraw(Pending pending) {
    lock.lock();
    try {
      return new Outcome.Failed(
          new SQLTimeoutException(
              "no answer within orrery.durable.timeout (" + timeout.toMillis() + " ms)"),
          !queue.remove(pending));
    } finally {
      lock.unlock();
    }
  }

  private void run() {
    for (List<Pending> batch = take(); !batch.isEmpty(); batch = take()) {
      Map<StreamId, Outcome> outcomes =
          new Attempts(batch.stream().map(pending -> pending.append).toList()).make();
      batch.forEach(pending -> pending.complete(outcomes.get(pending.append.stream())));
    }
  }

  /** The next batch, with one append for each stream; empty once closed and drained. */
  private List<Pending> take() {
    lock.lock();
    try {
      writing = !queue.isEmpty();
      List<Pending> batch = new ArrayList<>();
      Set<StreamId> streams = new HashSet<>();
      long chars = 0;
      for (Iterator<Pending> waiting = queue.iterator();
          waiting.hasNext() && batch.size() < BATCH_APPENDS && chars < BATCH_CHARS; ) {
        Pending next = waiting.next();
        if (streams.add(next.append.stream())) {
          waiting.remove();
          batch.add(next);
          chars += next.append.chars();
        }
      }
      return batch;
    } finally {
      lock.unlock();
    }
  }

  /**
   * The writing of one batch. A connection that breaks leaves it open whether the commit happened,
   * or is even still to happen. Sending the batch again settles that: the fence lets only one of
   * the two through, and the stream's row then says whose commit it was.
   */
  private final class Attempts {
    private final List<Append> appends;
    private final Map<StreamId, Outcome> outcomes = new HashMap<>();
    private boolean sent;

    Attempts(List<Append> appends) {
      this.appends = appends;
    }

    Map<StreamId, Outcome> make() {
      try {
        return connections.use(Environment.Access.WRITE, this::first);
      } catch (SQLException | RuntimeException failure) {
        if (sent) {
          try {
            return connections.use(
                Environment.Access.WRITE, connection -> again(connection, failure));
          } catch (SQLException | RuntimeException alsoFailed) {
            failure.addSuppressed(new SQLException("The second attempt failed too", alsoFailed));
          }
        }
        Outcome failed = new Outcome.Failed(failure, sent);
        appends.forEach(append -> outcomes.putIfAbsent(append.stream(), failed));
        return outcomes;
      }
    }

    private Map<StreamId, Outcome> first(Connection connection) throws SQLException {
      sent = true;
      send(connection);
      appends.forEach(append -> outcomes.putIfAbsent(append.stream(), new Outcome.Fenced()));
      return outcomes;
    }

    private Map<StreamId, Outcome> again(Connection connection, Exception failure)
        throws SQLException {
      send(connection);
      for (Append append : appends) {
        if (!outcomes.containsKey(append.stream())) {
          outcomes.put(append.stream(), lookUp(connection, append, failure));
        }
      }
      return outcomes;
    }

    private void send(Connection connection) throws SQLException {
      dialect.append(connection, appends).forEach(won -> outcomes.put(won, new Outcome.Stored()));
    }

    private Outcome lookUp(Connection connection, Append append, Exception failure)
        throws SQLException {
      List<Outcome> found =
          Sql.query(
              connection,
              LAST_COMMIT,
              row -> {
                if (row.getLong("commit_id") == append.commitId()) {
                  return new Outcome.Stored();
                }
                // If others have written beyond our place, the row no longer says who took it.
                boolean overwritten = row.getLong("revision") > append.head().revision();
                return overwritten ? new Outcome.Failed(failure, true) : new Outcome.Fenced();
              },
              append.stream().type(),
              append.stream().id());
      return found.isEmpty() ? new Outcome.Fenced() : found.getFirst();
    }
  }

  /** Writes what is queued and ends the thread. */
  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
    } finally {
      lock.unlock();
    }
    environment.await(drained, timeout);
    connections.close();
  }
}
