package dev.orrery.durable;

import dev.orrery.durable.JournalException.Unreadable;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.journal.EventRow;
import dev.orrery.internal.journal.EventTable;
import dev.orrery.internal.journal.Head;
import dev.orrery.internal.journal.Snapshot;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.journal.StreamId;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One reading of a service's state from the journal. */
final class Recovery<E, S> {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
  private static final int PAGE_EVENTS = 1000;

  /** The state at that head, and the last event that a current snapshot covers. */
  record Result<S>(S state, Head head, long snapshotSequence) {}

  private final Store store;
  private final DurableType<?, E, S> type;
  private final StreamId stream;
  private final DurableService<?, E, S> service;

  /** Why the snapshot was of no use, and what to do about it. */
  private String unusable = "";

  Recovery(
      Store store, DurableType<?, E, S> type, StreamId stream, DurableService<?, E, S> service) {
    this.store = store;
    this.type = type;
    this.stream = stream;
    this.service = service;
  }

  Result<S> run() throws SQLException {
    store.prepareRecovery(stream);
    EventTable.Start start = store.events().start(stream);
    try {
      return from(start);
    } catch (Unreadable e) {
      // Another instance may have erased or dropped the events since the start was read.
      if (!store.events().start(stream).head().equals(start.head())) {
        throw new SQLException("another instance with its id is still writing", e);
      }
      throw e;
    }
  }

  private Result<S> from(EventTable.Start start) throws SQLException {
    Snapshot snapshot = start.snapshot();
    S restored = snapshot == null ? null : restore(snapshot);
    long last = start.head().sequence();
    long covered = snapshot == null || restored == null ? 0 : snapshot.sequence();
    if (!type.hasEvents() && covered < last) {
      String why = unusable.isEmpty() ? "it has events, and its type is now a value" : unusable;
      throw new Unreadable("The state of " + stream + " cannot be read, as " + why, null);
    }
    S sum = restored != null ? restored : History.initial(service);
    SnapshotFormat<S> format = type.snapshots();
    boolean isCurrent =
        snapshot != null && format != null && snapshot.version() == format.version();
    return new Result<>(replay(sum, covered, last), start.head(), isCurrent ? covered : 0);
  }

  private S replay(S from, long after, long last) throws SQLException {
    S sum = from;
    for (long sequence = after; sequence < last; ) {
      int limit = (int) Math.min(PAGE_EVENTS, last - sequence);
      List<EventRow> page = store.events().pageOf(stream, sequence + 1, limit);
      if (page.isEmpty()) {
        throw missing(sequence + 1);
      }
      for (EventRow row : page) {
        sequence++;
        if (row.sequence() != sequence) {
          throw missing(sequence);
        }
        E event = type.events().decode(row);
        try {
          sum = History.apply(service, sum, event);
        } catch (RuntimeException e) {
          throw new Unreadable(stream, sequence, "cannot be applied: " + e, e);
        }
      }
    }
    return sum;
  }

  private Unreadable missing(long sequence) {
    String why = "is missing from orrery_events" + (unusable.isEmpty() ? "" : ", and " + unusable);
    return new Unreadable(stream, sequence, why, null);
  }

  /** While its events are there, a snapshot only saves time. */
  private @Nullable S restore(Snapshot snapshot) {
    SnapshotFormat<S> format = type.snapshots();
    if (format == null) {
      unusable = "its type takes no snapshots; make it with DurableType.of";
    } else if (!format.knows(snapshot.version())) {
      unusable =
          "its snapshot has version %d, not %d; read that with DurableType.upcastSnapshot"
              .formatted(snapshot.version(), format.version());
    } else {
      try {
        return format.read(snapshot);
      } catch (CodecException | RuntimeException e) {
        String why = e instanceof CodecException ? e.getMessage() : e.toString();
        unusable =
            ("its snapshot is unreadable (%s); raise snapshotVersion, and read version %d with"
                    + " DurableType.upcastSnapshot")
                .formatted(why, snapshot.version());
        if (type.hasEvents()) {
          store
              .logLimit()
              .warn(LOG, "{} replays all events, as its snapshot is unreadable: {}", stream, why);
        }
      }
    }
    return null;
  }
}
