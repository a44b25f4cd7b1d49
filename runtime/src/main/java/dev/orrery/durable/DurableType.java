package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import dev.orrery.Key;
import dev.orrery.Supervision;
import dev.orrery.internal.codec.JsonType;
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

  /** How the state is stored. */
  record Snapshots<S>(JsonType<S> format, int every, int version) {}

  private final Key<M> key;
  private final EventFormat<E> events;
  private final @Nullable Snapshots<S> snapshots;
  private final Supervision supervision;

  private DurableType(
      Key<M> key,
      EventFormat<E> events,
      @Nullable Snapshots<S> snapshots,
      Supervision supervision) {
    StreamId.storable("A durable type's name", key.name(), StreamId.MAX_NAME_BYTES);
    this.key = key;
    this.events = events;
    this.snapshots = snapshots;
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
    Snapshots<S> snapshots = new Snapshots<>(EventFormat.jsonOf(state), SNAPSHOT_EVERY, 1);
    return new DurableType<>(key, EventFormat.of(events), snapshots, recovering());
  }

  /**
   * As {@link #of}, but the state may be of any class, and every recovery replays all events.
   *
   * @throws IllegalArgumentException as {@link #of} does
   */
  public static <M, E, S> DurableType<M, E, S> withoutSnapshots(Key<M> key, Class<E> events) {
    return new DurableType<>(key, EventFormat.of(events), null, recovering());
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
    Snapshots<S> old = requireSnapshots();
    return new DurableType<>(
        key, events, new Snapshots<>(old.format, count, old.version), supervision);
  }

  /**
   * Ignores snapshots that were taken under another version; the first is 1. Raise it when {@link
   * DurableService#apply} or the meaning of the state changes.
   *
   * @throws IllegalStateException on a type without snapshots
   */
  public DurableType<M, E, S> snapshotVersion(int version) {
    Snapshots<S> old = requireSnapshots();
    return new DurableType<>(
        key, events, new Snapshots<>(old.format, old.every, version), supervision);
  }

  /**
   * Reads the events stored under the name of {@code old} as that record, and converts them.
   *
   * @param old a record with the name and fields that the event had then
   * @param toCurrent must depend on nothing but its argument; any thread may call it
   * @throws IllegalArgumentException if the name is taken, or the record cannot be stored
   */
  public <O> DurableType<M, E, S> upcast(Class<O> old, Function<? super O, ? extends E> toCurrent) {
    return new DurableType<>(key, events.upcast(old, toCurrent), snapshots, supervision);
  }

  /**
   * Says what happens when the service's own code throws; by default, {@link
   * Supervision#restart()}. Unlike {@link dev.orrery.Spec#supervised}, this keeps the handling of
   * outages, conflicts and unreadable events.
   */
  public DurableType<M, E, S> supervised(Supervision supervision) {
    return new DurableType<>(
        key, events, snapshots, recovering().on(Throwable.class, requireNonNull(supervision)));
  }

  /** The name and the protocol. */
  public Key<M> key() {
    return key;
  }

  @Override
  public String toString() {
    return key.toString();
  }

  EventFormat<E> events() {
    return events;
  }

  @Nullable Snapshots<S> snapshots() {
    return snapshots;
  }

  Supervision supervision() {
    return supervision;
  }

  private static Supervision recovering() {
    return DurableInstance.JOURNAL_FAILURES;
  }

  private Snapshots<S> requireSnapshots() {
    if (snapshots == null) {
      throw new IllegalStateException(key + " takes no snapshots; make it with DurableType.of");
    }
    return snapshots;
  }
}
