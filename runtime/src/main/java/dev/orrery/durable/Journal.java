package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Spec;
import dev.orrery.durable.JournalException.Kind;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.durable.Journals;
import dev.orrery.internal.journal.Database;
import dev.orrery.internal.journal.EventRow;
import dev.orrery.internal.journal.IncompatibleDatabase;
import dev.orrery.internal.journal.JournalSettings;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.journal.StreamId;
import dev.orrery.internal.settings.Sources;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * The database that durable services keep their events in: SQLite or PostgreSQL. A process needs
 * one, and closes it after its node. Any thread may call these methods; {@code open}, {@link #read}
 * and {@link #close} block, so they do not belong on a worker or an event loop.
 */
public final class Journal implements AutoCloseable {
  private static final int MAX_READ = 100_000;

  private record Stored<E>(long offset, String id, long sequence, Instant time, E event)
      implements StoredEvent<E> {}

  static {
    Journals.openWith(
        (config, source, machine) -> new Journal(new Database.Supplied(source), config, machine));
  }

  private final Store store;
  private final Reminders reminders;
  private final long maxBytes;

  private Journal(Database database, Config config, Machine machine) {
    JournalSettings settings = JournalSettings.from(config);
    try {
      store = Store.open(database, settings, machine);
    } catch (SQLException e) {
      Kind kind = e instanceof IncompatibleDatabase ? Kind.INCOMPATIBLE : Kind.UNAVAILABLE;
      throw new JournalException(kind, false, "Cannot open the journal: " + e.getMessage(), e);
    }
    reminders = new Reminders(store, settings);
    maxBytes = settings.maxBytes();
  }

  /** As {@link #open(Config)}, with the process's settings. */
  public static Journal open() {
    return open(Sources.load());
  }

  /** As {@link #open()}, on this SQLite file, which is created if its folder exists. */
  public static Journal open(Path file) {
    Map<String, String> url = Map.of("orrery.durable.url", "jdbc:sqlite:" + file.toUri());
    return open(ConfigFactory.parseMap(url).withFallback(Sources.load()));
  }

  /**
   * Connects to {@code orrery.durable.url}, and creates the tables if there are none.
   *
   * @throws JournalException if the database cannot be reached, or its schema is of a later release
   * @throws IllegalStateException if the JDBC driver is missing
   * @throws com.typesafe.config.ConfigException if a setting is wrong
   */
  public static Journal open(Config config) {
    return new Journal(new Database.AtUrl(config), config, Machine.REAL);
  }

  /** As {@link #open(DataSource, Config)}, with the process's settings. */
  public static Journal open(DataSource pool) {
    return open(pool, Sources.load());
  }

  /**
   * As {@link #open(Config)}, on the application's own source. The journal borrows a connection for
   * each commit and read, so it should be a pool. Closing the journal leaves it open.
   */
  public static Journal open(DataSource pool, Config config) {
    return new Journal(new Database.Supplied(requireNonNull(pool, "pool")), config, Machine.REAL);
  }

  /**
   * The spec of the durable service with this id, to spawn or to host as an entity or singleton. It
   * recovers when it starts, and fails to start on a dispatcher that must not block.
   *
   * @param factory makes a fresh instance at each start and restart
   * @throws IllegalArgumentException unless the id has 1 to 1,024 bytes of UTF-8, without U+0000
   */
  public <M, E, S> Spec<M> spec(
      DurableType<M, E, S> type, String id, Supplier<? extends DurableService<M, E, S>> factory) {
    StreamId stream = new StreamId(type.key().name(), id);
    Supplier<DurableInstance<M, E, S>> instances =
        () -> {
          DurableService<M, E, S> service = factory.get();
          History<E, S> history = new History<>(store, type, stream, service, maxBytes);
          return new DurableInstance<>(service, history, reminders);
        };
    return Spec.of(type.key().protocol(), instances).supervised(type.supervision());
  }

  /**
   * Has this node send the type's reminders as they fall due, which starts an entity that is not
   * running. Call it on each node that hosts the type, before hosting it; the nodes share the work.
   *
   * @param services gives the handle for an id, such as {@code node.entities(key)::get}
   * @param toMessage gives the message for a reminder's name
   * @throws IllegalStateException if the node or the journal is closed
   */
  public <M> Registration deliverReminders(
      Node node,
      DurableType<M, ?, ?> type,
      Function<String, Handle<M>> services,
      Function<String, ? extends M> toMessage) {
    return reminders.deliver(
        node, type.key().name(), due -> services.apply(due.id()).tell(toMessage.apply(due.name())));
  }

  /**
   * The next events of all services of a type, in the order of their commits. No event will ever
   * appear at or below an offset that was returned, so a reader that goes on from there misses
   * none.
   *
   * @param afterOffset 0 at first, then the offset of the last event that was handled
   * @return at most {@code limit} events; none if the reader has caught up
   * @throws JournalException if the database fails, or one of the events cannot be read
   * @throws IllegalArgumentException unless the limit is from 1 to 100,000
   */
  public <E> List<StoredEvent<E>> read(DurableType<?, E, ?> type, long afterOffset, int limit) {
    if (limit < 1 || limit > MAX_READ) {
      throw new IllegalArgumentException("The limit must be 1 to " + MAX_READ + ", not " + limit);
    }
    try {
      return store.events().after(type.key().name(), afterOffset, limit).stream()
          .map(row -> stored(row, type.events().decode(row)))
          .toList();
    } catch (SQLException e) {
      throw new JournalException(
          Kind.UNAVAILABLE, false, "Cannot read the journal: " + e.getMessage(), e);
    }
  }

  private static <E> StoredEvent<E> stored(EventRow row, E event) {
    Instant time = Instant.ofEpochMilli(row.storedAtMillis());
    return new Stored<>(row.offset(), row.stream().id(), row.sequence(), time, event);
  }

  /** Finishes the commits that wait, and ends the journal's threads and connections. */
  @Override
  public void close() {
    reminders.close();
    store.close();
  }
}
