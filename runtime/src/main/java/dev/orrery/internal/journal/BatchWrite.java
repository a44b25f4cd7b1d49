package dev.orrery.internal.journal;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The writing of one batch, on one thread.
 *
 * <p>A connection that breaks leaves it open whether the commit happened, or is even still to
 * happen. Sending the batch again settles that: the fence lets only one of the two through, and the
 * stream's row then says whose commit it was.
 *
 * <p>A batch that is rejected for its content is sent again in halves, so that a bad append fails
 * alone.
 */
final class BatchWrite {
  private static final String LAST_COMMIT =
      "SELECT revision, commit_id FROM orrery_streams WHERE type = ? AND id = ?";

  private final Connections connections;
  private final List<Append> appends;
  private final Outcome stored;
  private final Map<StreamId, Outcome> outcomes = new HashMap<>();

  /** Sent, and not answered. */
  private List<Append> inDoubt = List.of();

  BatchWrite(Connections connections, List<Append> appends, long number) {
    this.connections = connections;
    this.appends = appends;
    this.stored = new Outcome.Stored(number);
  }

  /** The outcome of each append, in their order. */
  List<Outcome> run() {
    try {
      connections.use(connection -> send(connection, appends));
    } catch (SQLException | RuntimeException failure) {
      if (!inDoubt.isEmpty() && !(failure instanceof SQLTimeoutException)) {
        try {
          connections.use(connection -> sendAgain(connection, failure));
        } catch (SQLException | RuntimeException alsoFailed) {
          failure.addSuppressed(new SQLException("The second attempt failed too", alsoFailed));
        }
      }
      decide(inDoubt, new Outcome.Failed(failure, true));
      decide(appends, new Outcome.Failed(failure, false));
    }
    List<Outcome> inOrder = new ArrayList<>(appends.size());
    appends.forEach(append -> inOrder.add(outcomes.get(append.stream())));
    return inOrder;
  }

  private boolean send(Connection connection, List<Append> part) throws SQLException {
    inDoubt = part;
    try {
      Set<StreamId> won = connections.dialect().append(connection, part);
      inDoubt = List.of();
      for (Append append : part) {
        outcomes.put(
            append.stream(), won.contains(append.stream()) ? stored : new Outcome.Fenced());
      }
    } catch (Rejected e) {
      inDoubt = List.of();
      if (!e.forItsContent) {
        throw e;
      } else if (part.size() == 1) {
        decide(part, new Outcome.Failed(e, false));
      } else {
        send(connection, part.subList(0, part.size() / 2));
        send(connection, part.subList(part.size() / 2, part.size()));
      }
    }
    return true;
  }

  private boolean sendAgain(Connection connection, Exception failure) throws SQLException {
    Set<StreamId> won = connections.dialect().append(connection, inDoubt);
    won.forEach(stream -> outcomes.put(stream, stored));
    for (Append append : inDoubt) {
      if (!won.contains(append.stream())) {
        outcomes.put(append.stream(), lookUp(connection, append, failure));
      }
    }
    return true;
  }

  private Outcome lookUp(Connection connection, Append append, Exception failure)
      throws SQLException {
    Sql.Row<Outcome> whose =
        row -> {
          if (row.getLong("commit_id") == append.commitId()) {
            return stored;
          }
          // If others have written beyond our place, the row no longer says who took it.
          boolean overwritten = row.getLong("revision") > append.head().revision();
          return overwritten ? new Outcome.Failed(failure, true) : new Outcome.Fenced();
        };
    StreamId stream = append.stream();
    List<Outcome> found =
        connections.dialect().query(connection, LAST_COMMIT, whose, stream.type(), stream.id());
    return found.isEmpty() ? new Outcome.Fenced() : found.getFirst();
  }

  private void decide(List<Append> part, Outcome unlessKnown) {
    part.forEach(append -> outcomes.putIfAbsent(append.stream(), unlessKnown));
  }
}
