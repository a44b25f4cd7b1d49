package dev.orrery.durable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.durable.JournalException.Kind;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.journal.Append;
import dev.orrery.internal.journal.EventRow;
import dev.orrery.internal.journal.EventTable;
import dev.orrery.internal.journal.Head;
import dev.orrery.internal.journal.Outcome;
import dev.orrery.internal.journal.Snapshot;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.journal.StreamId;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One service's state, and where in the journal it stands. Confined to that service's tasks. */
final class History<E, S> {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
  private static final int PAGE_EVENTS = 1000;

  private final Store store;
  private final DurableType<?, E, S> type;
  private final StreamId stream;
  private final DurableService<?, E, S> service;
  private final long maxBytes;

  /** Null unless it is known to be the sum of the events up to {@link #head}. */
  private @Nullable S state;

  private Head head = Head.EMPTY;
  private long snapshotSequence;
  private @Nullable RuntimeException failure;

  History(
      Store store,
      DurableType<?, E, S> type,
      StreamId stream,
      DurableService<?, E, S> service,
      long maxBytes) {
    this.store = store;
    this.type = type;
    this.stream = stream;
    this.service = service;
    this.maxBytes = maxBytes;
  }

  StreamId stream() {
    return stream;
  }

  boolean isRecovered() {
    return state != null;
  }

  /** The state, or else the failure that put it in doubt. */
  S state() {
    if (state == null) {
      throw failure != null
          ? failure
          : new IllegalStateException(stream + " cannot use its context inside apply");
    }
    return state;
  }

  long sequence() {
    state();
    return head.sequence();
  }

  void recover() {
    try {
      state = replay(prepared());
      failure = null;
    } catch (SQLException e) {
      failure =
          new JournalException.NotRecovered(
              stream + " cannot recover until the journal's database answers: " + e.getMessage());
      throw failure;
    }
  }

  private EventTable.Start prepared() throws SQLException {
    store.prepareRecovery(stream);
    return store.events().start(stream);
  }

  private S replay(EventTable.Start start) throws SQLException {
    head = start.head();
    snapshotSequence = 0;
    S sum = restore(start.snapshot());
    long sequence = snapshotSequence;
    while (sequence < head.sequence()) {
      long last = Math.min(head.sequence(), sequence + PAGE_EVENTS);
      for (EventRow row : store.events().of(stream, sequence + 1, (int) (last - sequence))) {
        if (row.sequence() != sequence + 1) {
          break;
        }
        E event = type.events().decode(row);
        sequence++;
        try {
          sum = apply(sum, event);
        } catch (RuntimeException e) {
          throw new JournalException.Unreadable(stream, sequence, "cannot be applied: " + e, e);
        }
      }
      if (sequence < last) {
        throw new JournalException.Unreadable(
            stream, sequence + 1, "is missing from orrery_events", null);
      }
    }
    return sum;
  }

  /** A snapshot only saves time: without it, the events give the same state. */
  private S restore(@Nullable Snapshot snapshot) {
    DurableType.Snapshots<S> snapshots = type.snapshots();
    if (snapshot != null && snapshots != null && snapshot.version() == snapshots.version()) {
      try {
        S restored = snapshots.format().read(snapshot.json());
        snapshotSequence = snapshot.sequence();
        return restored;
      } catch (CodecException e) {
        LOG.warn(
            "{} replays all events, as its snapshot is unreadable: {}", stream, e.getMessage());
      }
    }
    return requireNonNull(service.initial(), "initial() returned null");
  }

  /** Applies the events first, so that one which {@code apply} refuses is never stored. */
  void commit(Draft<E> draft) {
    S sum = state();
    List<EventFormat.Encoded<E>> events = draft.events.stream().map(type.events()::encode).toList();
    long bytes = events.stream().mapToLong(event -> bytesOf(event.payload().json())).sum();
    if (bytes > maxBytes) {
      throw new IllegalArgumentException(
          "%s cannot commit %d bytes of events; orrery.durable.max-size is %d"
              .formatted(stream, bytes, maxBytes));
    }
    state = null; // From here on, a mutable state may be ahead of the journal.
    try {
      for (EventFormat.Encoded<E> event : events) {
        sum = apply(sum, event.readBack());
      }
      append(
          new Append(
              stream,
              head,
              head.sequence() + events.size(),
              store.newCommitId(),
              draft.time.toEpochMilli(),
              events.stream().map(EventFormat.Encoded::payload).toList(),
              List.copyOf(draft.reminders.values()),
              List.copyOf(draft.cancelled),
              snapshotIfDue(sum, head.sequence() + events.size()),
              List.of(),
              List.of(),
              false));
      state = sum;
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  private void append(Append append) {
    switch (store.append(append)) {
      case Outcome.Stored stored -> head = append.head();
      case Outcome.Fenced fenced ->
          throw new JournalException.NotCommitted(
              Kind.CONFLICT,
              false,
              "%s stored nothing after event %d, because another instance with its id has written since"
                  .formatted(stream, head.sequence()),
              null);
      case Outcome.Failed(Exception cause, boolean mayHaveBeenStored) ->
          throw new JournalException.NotCommitted(
              Kind.UNAVAILABLE,
              mayHaveBeenStored,
              "The commit of %s after event %d %s: %s"
                  .formatted(
                      stream,
                      head.sequence(),
                      mayHaveBeenStored ? "may or may not be stored" : "was not stored",
                      cause.getMessage()),
              cause);
    }
  }

  private @Nullable Snapshot snapshotIfDue(S sum, long sequence) {
    DurableType.Snapshots<S> snapshots = type.snapshots();
    if (snapshots == null || sequence - snapshotSequence < snapshots.every()) {
      return null;
    }
    snapshotSequence = sequence;
    try {
      String json = snapshots.format().writeSnapshot(sum);
      if (bytesOf(json) <= maxBytes) {
        return new Snapshot(sequence, snapshots.version(), json);
      }
      LOG.warn("{} takes no snapshot, as its state is over orrery.durable.max-size", stream);
    } catch (CodecException e) {
      LOG.warn("{} takes no snapshot: {}", stream, e.getMessage());
    }
    return null;
  }

  private S apply(S sum, E event) {
    return requireNonNull(service.apply(sum, event), "apply returned null");
  }

  private static long bytesOf(String json) {
    return json.getBytes(UTF_8).length;
  }
}
