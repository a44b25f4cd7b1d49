package dev.orrery.durable;

import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.journal.EventRow;
import dev.orrery.internal.journal.ProjectionTable;
import dev.orrery.internal.journal.ProjectionTable.Row;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives events to a subscriber, and moves its offset afterwards. Confined to one instance. */
final class SubscriberSink<E> implements ProjectionService.Sink {
  /** A failure behind events that were handled; it counts once the offset has reached it. */
  private record Deferred(long offset, Exception failure) {}

  private final ProjectionTable table;
  private final Machine machine;
  private final EventFormat<E> format;
  private final Projection.Subscriber<E> subscriber;
  private @Nullable Deferred deferred;

  SubscriberSink(
      ProjectionTable table,
      Machine machine,
      EventFormat<E> format,
      Projection.Subscriber<E> subscriber) {
    this.table = table;
    this.machine = machine;
    this.format = format;
    this.subscriber = subscriber;
  }

  @Override
  public boolean canReset() {
    return false;
  }

  @Override
  public boolean failsAsAWhole() {
    return false;
  }

  @Override
  public void reset(Row row) throws SQLException {
    table.advance(row, 0);
  }

  @Override
  public void handle(Row row, List<EventRow> batch) throws Exception {
    Deferred earlier = deferred;
    deferred = null;
    if (earlier != null && earlier.offset == batch.getFirst().offset()) {
      throw earlier.failure;
    }
    long start = machine.nanoTime();
    long offset = row.offset();
    for (EventRow next : batch) {
      try {
        give(next);
      } catch (Throwable e) {
        if (offset == row.offset()) {
          throw e;
        }
        // An error is simply met again, as the first of the next batch.
        deferred =
            UserCode.contained(e) instanceof Exception failure
                ? new Deferred(next.offset(), failure)
                : null;
        break;
      }
      offset = next.offset();
      if (machine.nanoTime() - start > ProjectionService.BATCH_NANOS) {
        break;
      }
    }
    table.advance(row, offset);
  }

  private void give(EventRow row) throws Exception {
    if (row.isErasure()) {
      subscriber.erased(row.stream().id());
    } else {
      subscriber.handle(Stored.of(row, format));
    }
  }
}
