package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import dev.orrery.Key;
import dev.orrery.Supervision;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.CodecTable;
import dev.orrery.internal.journal.Payload;
import dev.orrery.internal.journal.StreamId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A kind of durable service, and how its events and state are stored. Immutable: each refinement
 * returns a new type. Make it once, since that checks the classes.
 *
 * @param <M> the protocol
 * @param <E> the events
 * @param <S> the state
 */
public final class DurableType<M, E, S> {
  private static final int SNAPSHOT_EVERY = 100;

  private final Key<M> key;

  /** Null for a plain state. */
  private final @Nullable EventFormat<E> events;

  private final @Nullable SnapshotFormat<S> snapshots;
  private final MessageFormat<M> messages;
  private final CodecTable codecs;
  private final Supervision supervision;

  private DurableType(
      Key<M> key, @Nullable EventFormat<E> events, @Nullable SnapshotFormat<S> snapshots) {
    StreamId.storable("A durable type's name", key.name(), StreamId.MAX_NAME_BYTES);
    this.key = key;
    this.events = events;
    this.snapshots = snapshots;
    this.messages = new MessageFormat<>(key.protocol());
    this.codecs = new CodecTable();
    this.supervision = DurableInstance.JOURNAL_FAILURES;
  }

  private DurableType(
      DurableType<M, E, S> base,
      @Nullable EventFormat<E> events,
      @Nullable SnapshotFormat<S> snapshots,
      CodecTable codecs,
      Supervision supervision) {
    this.key = base.key;
    this.messages = base.messages;
    this.events = events;
    this.snapshots = snapshots;
    this.codecs = codecs;
    this.supervision = supervision;
  }

  /**
   * A type that takes a snapshot of the state every 100 events.
   *
   * @param key its name is stored with every event, so it must never change
   * @param events a record, an enum, or a sealed interface of those. Each is stored under its
   *     simple name, or its {@link dev.orrery.WireName}
   * @throws IllegalArgumentException if the key's name is over 255 bytes, two events have one name,
   *     or the events or the state cannot be stored; the message names the field
   */
  public static <M, E, S> DurableType<M, E, S> of(Key<M> key, Class<E> events, Class<S> state) {
    return new DurableType<>(key, EventFormat.of(events), SnapshotFormat.of(state, SNAPSHOT_EVERY));
  }

  /**
   * A type with no history: the journal keeps only the latest state. Its service is a {@link
   * ValueService}, and persists each new state. It has no events to read or project.
   *
   * @throws IllegalArgumentException as {@link #of} does
   */
  public static <M, S> DurableType<M, S, S> value(Key<M> key, Class<S> state) {
    return new DurableType<>(key, null, SnapshotFormat.of(state, 1));
  }

  /**
   * As {@link #of}, but the state may be of any class, and every recovery replays all events.
   *
   * @throws IllegalArgumentException as {@link #of} does
   */
  public static <M, E, S> DurableType<M, E, S> withoutSnapshots(Key<M> key, Class<E> events) {
    return new DurableType<>(key, EventFormat.of(events), null);
  }

  /**
   * Stores the state with the commit that comes this many events after the last snapshot.
   *
   * @throws IllegalArgumentException if the count is below 1
   * @throws IllegalStateException on a type without snapshots
   */
  public DurableType<M, E, S> snapshotEvery(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("A snapshot needs 1 or more events, not " + count);
    }
    var unused = events();
    return with(requireSnapshots().every(count));
  }

  /**
   * Ignores snapshots that were taken under another version, unless they have an upcast; the first
   * is 1. Raise it when {@link DurableService#apply} or the meaning of the state changes.
   *
   * @throws IllegalStateException on a type without snapshots
   */
  public DurableType<M, E, S> snapshotVersion(int version) {
    return with(requireSnapshots().version(version));
  }

  /**
   * Reads the snapshots of an earlier {@link #snapshotVersion} as that record, and converts them.
   * That is needed where their events are gone, and for a plain state.
   *
   * @param toCurrent must depend on nothing but its argument; any thread may call it
   * @throws IllegalArgumentException if the version has an upcast, or the record cannot be stored
   * @throws IllegalStateException on a type without snapshots
   */
  public <O> DurableType<M, E, S> upcastSnapshot(
      int version, Class<O> old, Function<? super O, ? extends S> toCurrent) {
    SnapshotFormat.Upcast<O, S> upcast =
        new SnapshotFormat.Upcast<>(EventFormat.jsonOf(old), requireNonNull(toCurrent));
    return with(requireSnapshots().upcast(version, upcast));
  }

  /**
   * Deletes the events that an id's latest snapshot covers, once every projection and subscription
   * of this type has passed them. From then on none of those can be rebuilt, a new one misses the
   * deleted events, and a new {@link #snapshotVersion} needs {@link #upcastSnapshot}.
   *
   * @throws IllegalStateException on a type without snapshots or without events
   */
  public DurableType<M, E, S> dropEventsBeforeSnapshot() {
    var unused = events();
    return with(requireSnapshots().droppingEvents());
  }

  /**
   * Reads the events stored under the name of {@code old} as that record, and converts them.
   *
   * @param old a record with the name and fields that the event had then
   * @param toCurrent must depend on nothing but its argument; any thread may call it
   * @throws IllegalArgumentException if the name is taken, or the record cannot be stored
   */
  public <O> DurableType<M, E, S> upcast(Class<O> old, Function<? super O, ? extends E> toCurrent) {
    return new DurableType<>(this, events().upcast(old, toCurrent), snapshots, codecs, supervision);
  }

  /**
   * Says what happens when the service's own code throws; by default, {@link
   * Supervision#restart()}. Unlike {@link dev.orrery.Spec#supervised}, this keeps the handling of
   * outages, conflicts and unreadable events.
   */
  public DurableType<M, E, S> supervised(Supervision supervision) {
    return new DurableType<>(
        this,
        events,
        snapshots,
        codecs,
        DurableInstance.JOURNAL_FAILURES.on(Throwable.class, requireNonNull(supervision)));
  }

  /** The name and the protocol. */
  public Key<M> key() {
    return key;
  }

  @Override
  public String toString() {
    return key.toString();
  }

  /** The same type, stored with a journal's codecs. */
  DurableType<M, E, S> with(CodecTable table) {
    return new DurableType<>(
        this,
        events == null ? null : events.with(table),
        snapshots == null ? null : snapshots.with(table),
        table,
        supervision);
  }

  boolean hasEvents() {
    return events != null;
  }

  EventFormat<E> events() {
    if (events == null) {
      throw new IllegalStateException(
          key + " keeps only its latest state, and no events; make it with DurableType.of");
    }
    return events;
  }

  MessageFormat<M> messages() {
    return messages;
  }

  M decodeMessage(Payload payload) throws CodecException {
    return messages.decode(payload, codecs);
  }

  @Nullable SnapshotFormat<S> snapshots() {
    return snapshots;
  }

  Supervision supervision() {
    return supervision;
  }

  private DurableType<M, E, S> with(SnapshotFormat<S> format) {
    return new DurableType<>(this, events, format, codecs, supervision);
  }

  private SnapshotFormat<S> requireSnapshots() {
    if (snapshots == null) {
      throw new IllegalStateException(key + " takes no snapshots; make it with DurableType.of");
    }
    return snapshots;
  }
}
