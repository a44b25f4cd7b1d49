package dev.orrery.durable;

import dev.orrery.internal.journal.EventRow;
import dev.orrery.internal.journal.ProjectionTable;
import dev.orrery.internal.journal.ProjectionTable.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Gives events to a projection's handler, in the transaction that moves its offset. */
final class ReadModelSink<E> implements ProjectionService.Sink {
  private interface Work {
    void on(Connection connection) throws Exception;
  }

  /** Takes a checked exception through the transaction. */
  private static final class Thrown extends SQLException {
    private static final long serialVersionUID = 1;

    Thrown(Exception cause) {
      super(cause);
    }
  }

  private final ProjectionTable table;
  private final EventFormat<E> format;
  private final Projection.Handler<E> handler;

  ReadModelSink(ProjectionTable table, EventFormat<E> format, Projection.Handler<E> handler) {
    this.table = table;
    this.format = format;
    this.handler = handler;
  }

  @Override
  public boolean canReset() {
    try {
      return handler.getClass().getMethod("reset", Connection.class).getDeclaringClass()
          != Projection.Handler.class;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public boolean failsAsAWhole() {
    return true;
  }

  @Override
  public void reset(Row row) throws Exception {
    commit(row, 0, handler::reset);
  }

  /** A batch ends at an erasure, so that events are decoded before the transaction begins. */
  @Override
  public void handle(Row row, List<EventRow> batch) throws Exception {
    List<StoredEvent<E>> events = new ArrayList<>(batch.size());
    List<String> erased = new ArrayList<>();
    long offset = row.offset();
    for (EventRow next : batch) {
      if (next.isErasure()) {
        erased.add(next.stream().id());
      } else if (erased.isEmpty()) {
        events.add(Stored.of(next, format));
      } else {
        break;
      }
      offset = next.offset();
    }
    commit(
        row,
        offset,
        connection -> {
          if (!events.isEmpty()) {
            handler.handleAll(connection, events);
          }
          for (String id : erased) {
            handler.erased(connection, id);
          }
        });
  }

  private void commit(Row row, long offset, Work work) throws Exception {
    try {
      table.advance(
          row,
          offset,
          connection -> {
            try {
              work.on(LentConnection.of(connection));
              return true;
            } catch (Exception e) {
              throw new Thrown(e);
            }
          });
    } catch (Thrown e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }
}
