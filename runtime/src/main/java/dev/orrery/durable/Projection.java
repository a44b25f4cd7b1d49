package dev.orrery.durable;

import dev.orrery.Reply;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The protocol of a {@linkplain Journal#projection projection} or {@linkplain Journal#subscription
 * subscription}. What these messages change is stored, so it outlasts a restart or a move. Each is
 * answered with the status afterwards, or fails with the reason why it was refused. There are other
 * messages, not public, so a {@code switch} over these needs a {@code default}.
 */
public sealed interface Projection
    permits Projection.Pause,
        Projection.Resume,
        Projection.Rebuild,
        Projection.Skip,
        Projection.GetStatus,
        ProjectionService.Step {

  /** Handles no more events until {@link Resume}. */
  record Pause(Reply<Status> reply) implements Projection {}

  /** Ends a pause. */
  record Resume(Reply<Status> reply) implements Projection {}

  /**
   * Starts again from the first event, after {@link Handler#reset}. Without that method it is
   * refused unless paused, and it is always refused for a type that drops old events.
   */
  record Rebuild(Reply<Status> reply) implements Projection {}

  /** Passes over the one event on which it is failing. */
  record Skip(Reply<Status> reply) implements Projection {}

  /** Changes nothing. */
  record GetStatus(Reply<Status> reply) implements Projection {}

  /**
   * Where a projection stands.
   *
   * @param offset of the last event that it has handled
   * @param lag how many events and erasures it has yet to handle, counted up to a million
   * @param lagTime the age of the oldest of those
   * @param failure why it cannot get past the next one, while that is so
   */
  record Status(
      long offset, long lag, Duration lagTime, boolean paused, Optional<String> failure) {}

  /** The request for {@link Pause}. */
  static Function<Reply<Status>, Projection> pause() {
    return Pause::new;
  }

  /** The request for {@link Resume}. */
  static Function<Reply<Status>, Projection> resume() {
    return Resume::new;
  }

  /** The request for {@link Rebuild}. */
  static Function<Reply<Status>, Projection> rebuild() {
    return Rebuild::new;
  }

  /** The request for {@link Skip}. */
  static Function<Reply<Status>, Projection> skip() {
    return Skip::new;
  }

  /** The request for {@link GetStatus}. */
  static Function<Reply<Status>, Projection> status() {
    return GetStatus::new;
  }

  /**
   * Keeps a read model in the journal's database. Each method runs in a transaction that also moves
   * the offset, and that it must not end. A transaction may be rolled back and its events given
   * again, so a handler keeps no state but through the connection.
   *
   * @param <E> the events
   */
  @FunctionalInterface
  interface Handler<E> {
    /** Applies one event. */
    void handle(Connection connection, StoredEvent<E> stored) throws Exception;

    /** Applies several, in order. Override it to write them with one statement. */
    default void handleAll(Connection connection, List<StoredEvent<E>> batch) throws Exception {
      for (StoredEvent<E> stored : batch) {
        handle(connection, stored);
      }
    }

    /** Removes what it holds of an id that was erased. It may never have seen the id. */
    default void erased(Connection connection, String id) throws Exception {}

    /** Creates or empties the read model: before the first event ever, and at each rebuild. */
    default void reset(Connection connection) throws Exception {}
  }

  /**
   * Has effects outside the journal's database. After a crash or a move it may get the latest
   * events again. It runs in a sequential service, so it may {@code call} others.
   *
   * @param <E> the events
   */
  @FunctionalInterface
  interface Subscriber<E> {
    /** Acts on one event. */
    void handle(StoredEvent<E> stored) throws Exception;

    /** Acts on the erasure of an id, which it may never have seen. */
    default void erased(String id) throws Exception {}
  }
}
