package dev.orrery.durable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.journal.Append;
import dev.orrery.internal.journal.Head;
import dev.orrery.internal.journal.JournalCounts;
import dev.orrery.internal.journal.Outcome;
import dev.orrery.internal.journal.Payload;
import dev.orrery.internal.journal.Snapshot;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.journal.StreamId;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One service's state, and where in the journal it stands. Confined to that service's tasks. */
final class History<E, S> {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

  /** Of a commit: the number that it shares with the rest of its batch, and what it stored. */
  record Committed(long batch, Append append) {}

  private final Store store;
  private final DurableType<?, E, S> type;
  private final StreamId stream;
  private final DurableService<?, E, S> service;

  /** Null unless it is known to be the sum of the events up to {@link #head}. */
  private @Nullable S state;

  private Head head = Head.EMPTY;
  private long snapshotSequence;
  private int recoveries;
  private @Nullable RuntimeException failure;

  History(
      Store store, DurableType<?, E, S> type, StreamId stream, DurableService<?, E, S> service) {
    this.store = store;
    this.type = type;
    this.stream = stream;
    this.service = service;
  }

  static <S> S initial(DurableService<?, ?, S> service) {
    return requireNonNull(service.initial(), "initial() returned null");
  }

  static <E, S> S apply(DurableService<?, E, S> service, S sum, E event) {
    return requireNonNull(service.apply(sum, event), "apply returned null");
  }

  StreamId stream() {
    return stream;
  }

  boolean isRecovered() {
    return state != null;
  }

  /** What was read before this last changed is no longer behind the fence. */
  int recoveries() {
    return recoveries;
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
      Recovery.Result<S> result = new Recovery<>(store, type, stream, service).run();
      head = result.head();
      snapshotSequence = result.snapshotSequence();
      state = result.state();
      failure = null;
      recoveries++;
      store.counts().recovered();
    } catch (SQLException e) {
      store.counts().failed(JournalCounts.Failure.NOT_RECOVERED);
      boolean timedOut = e instanceof SQLTimeoutException || "57014".equals(e.getSQLState());
      failure = new JournalException.NotRecovered(stream, String.valueOf(e.getMessage()), timedOut);
      throw failure;
    } catch (JournalException.Unreadable e) {
      store.counts().failed(JournalCounts.Failure.UNREADABLE);
      throw e;
    }
  }

  /**
   * Applies the events first, so that one which {@code apply} refuses is never stored.
   *
   * @param received the offsets of the durable messages that this commit removes
   */
  Committed commit(Draft<E> draft, List<Long> received) {
    S sum = state();
    List<E> events = new ArrayList<>(draft.events);
    List<Payload> payloads = new ArrayList<>(events.size());
    for (int i = 0; type.hasEvents() && i < events.size(); i++) {
      EventFormat.Encoded<E> encoded = type.events().encode(events.get(i));
      events.set(i, encoded.readBack());
      payloads.add(encoded.payload());
    }
    requireSize(payloads, draft.sent);
    state = null; // From here on, a mutable state may be ahead of the journal.
    try {
      sum = draft.erases() ? initial(service) : sum;
      for (E event : events) {
        sum = apply(service, sum, event);
      }
      long sequence = draft.erases() ? 0 : head.sequence() + events.size();
      snapshotSequence = draft.erases() ? 0 : snapshotSequence;
      Committed committed =
          append(
              new Append(
                  stream,
                  head,
                  sequence,
                  store.newCommitId(),
                  draft.time.toEpochMilli(),
                  payloads,
                  List.copyOf(draft.reminders.values()),
                  List.copyOf(draft.cancelled),
                  events.isEmpty() ? null : snapshotIfDue(sum, sequence),
                  draft.sent,
                  received,
                  draft.erases()));
      state = sum;
      return committed;
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  /** A commit that only removes these durable messages. */
  void remove(List<Long> received) {
    state();
    try {
      append(Append.receiving(stream, head, store.newCommitId(), received));
    } catch (RuntimeException e) {
      state = null;
      failure = e;
      throw e;
    }
  }

  private void requireSize(List<Payload> events, List<Append.Message> sent) {
    long bytes = 0;
    for (Payload event : events) {
      bytes += bytesOf(event.json());
    }
    for (Append.Message message : sent) {
      bytes += bytesOf(message.payload().json());
    }
    if (bytes > store.settings().maxBytes()) {
      throw new IllegalArgumentException(
          "%s cannot commit %d bytes of events and messages; orrery.durable.max-size is %d"
              .formatted(stream, bytes, store.settings().maxBytes()));
    }
  }

  private Committed append(Append append) {
    return switch (store.append(append)) {
      case Outcome.Stored(long batch) -> {
        head = append.head();
        yield new Committed(batch, append);
      }
      case Outcome.Fenced fenced ->
          throw new JournalException.NotCommitted(
              "%s stored nothing after event %d, because another instance with its id has written since"
                  .formatted(stream, head.sequence()));
      case Outcome.Failed failed ->
          throw new JournalException.NotCommitted(
              "The commit of " + stream + " after event " + head.sequence(), failed);
    };
  }

  private @Nullable Snapshot snapshotIfDue(S sum, long sequence) {
    SnapshotFormat<S> format = type.snapshots();
    if (format == null || sequence - snapshotSequence < format.every()) {
      return null;
    }
    snapshotSequence = sequence;
    String why = "it is over orrery.durable.max-size";
    try {
      Snapshot snapshot =
          new Snapshot(sequence, format.version(), format.current().writeSnapshot(sum));
      if (bytesOf(snapshot.json()) <= store.settings().maxBytes()) {
        if (!type.hasEvents() || format.dropsEvents()) {
          var unused = format.read(snapshot); // It will be the only copy.
        }
        return snapshot;
      }
    } catch (CodecException e) {
      why = String.valueOf(e.getMessage());
    }
    if (!type.hasEvents()) {
      throw new IllegalArgumentException("The state of " + stream + " cannot be stored: " + why);
    }
    store.logLimit().warn(LOG, "{} takes no snapshot of its state: {}", stream, why);
    return null;
  }

  private static long bytesOf(String json) {
    return json.getBytes(UTF_8).length;
  }
}
