package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Codec;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Host;
import dev.orrery.Hosting;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Spec;
import dev.orrery.durable.JournalException.Kind;
import dev.orrery.internal.codec.CodecTable;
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
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The database that durable services keep their events in: SQLite or PostgreSQL. A process needs
 * one, and closes it after its node. Any thread may call these methods; {@code open}, {@code read},
 * {@link #query} and {@link #close} block, so they do not belong on a worker or an event loop.
 */
public final class Journal implements AutoCloseable {
  private static final int MAX_READ = 100_000;

  /**
   * Reads from the journal's database.
   *
   * @param <T> the result
   */
  @FunctionalInterface
  public interface Query<T> {
    /** Must not keep the connection, or end its transaction. */
    T run(Connection connection) throws SQLException;
  }

  static {
    Journals.openWith(
        (config, source, machine) -> new Journal(new Database.Supplied(source), config, machine));
  }

  final Store store;
  final CodecTable codecs = new CodecTable();
  final Reminders reminders;
  final RecoveryQueue recoveries;
  final JournalNodes nodes;

  /** Each type as it is stored with this journal's codecs; its entities share one. */
  private final Map<DurableType<?, ?, ?>, DurableType<?, ?, ?>> types =
      Collections.synchronizedMap(new WeakHashMap<>());

  private volatile boolean closed;

  private Journal(Database database, Config config, Machine machine) {
    JournalSettings settings = JournalSettings.from(config);
    try {
      store = Store.open(database, settings, machine);
    } catch (SQLException e) {
      Kind kind = e instanceof IncompatibleDatabase ? Kind.INCOMPATIBLE : Kind.UNAVAILABLE;
      throw new JournalException(kind, false, "Cannot open the journal: " + e.getMessage(), e);
    }
    reminders = new Reminders(store);
    recoveries = new RecoveryQueue(store.recoveries());
    nodes = new JournalNodes(store, codecs);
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
    return new Journal(new Database.AtUrl(config), config, Machine.real());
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
    return new Journal(new Database.Supplied(requireNonNull(pool, "pool")), config, Machine.real());
  }

  /**
   * Stores a class as this codec's bytes. The journal also uses the codecs of the node that runs
   * its services, so this is needed only to read without one, or to store differently. A record,
   * enum or class of the JDK that can be stored as JSON always is.
   *
   * @throws IllegalStateException if this journal has already stored or read the class
   */
  public <T> void codec(Class<T> type, Codec<T> codec) {
    codecs.register(type, codec);
  }

  /** As {@link #codec}, for a family as in {@link Node#codecs}. */
  public <B> void codecs(Class<B> base, Function<Class<? extends B>, Codec<? extends B>> family) {
    codecs.registerFamily(base, family);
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
    DurableType<M, E, S> stored = own(type);
    return Spec.of(
            type.key().protocol(), () -> new DurableInstance<>(this, stored, stream, factory.get()))
        .supervised(type.supervision());
  }

  /**
   * Hosts the entities of a type, and delivers their durable messages. If the type sets reminders,
   * call {@link #deliverReminders} first.
   *
   * @param factory makes a fresh instance at each start and restart
   * @throws IllegalStateException if the node already hosts the type, or it or the journal is
   *     closed
   */
  public <M, E, S> Entities<M> entities(
      Host host,
      DurableType<M, E, S> type,
      Supplier<? extends DurableService<M, E, S>> factory,
      Hosting hosting) {
    requireNonNull(factory, "factory");
    requireOpen();
    Entities<M> entities = host.entities(type.key(), id -> spec(type, id, factory), hosting);
    var unused = deliverMessages(host.node(), type);
    return entities;
  }

  /**
   * What {@link #entities} does besides hosting, for a type that this node hosts with a {@link
   * #spec} refined in some way. Call it after hosting the type.
   *
   * @throws IllegalStateException if the node already does this, or it or the journal is closed
   */
  public Registration deliverMessages(Node node, DurableType<?, ?, ?> type) {
    requireOpen();
    JournalOnNode here = nodes.on(node);
    here.age(own(type));
    return here.deliverMessages(type.key());
  }

  /**
   * The spec of a read model in the journal's own database, to host as a singleton. Each event
   * takes effect exactly once, in the order of commits. One that the handler throws on is tried
   * again, and holds up those behind it.
   *
   * @param name under which its offset is stored; a new name starts from the first event
   * @throws IllegalArgumentException unless the name has 1 to 255 bytes and no other type uses it
   * @throws IllegalStateException for a plain-state type
   * @throws JournalException if the schema lacks version 2
   */
  public <E> Spec<Projection> projection(
      String name, DurableType<?, E, ?> type, Projection.Handler<E> handler) {
    requireNonNull(handler, "handler");
    EventFormat<E> events = own(type).events();
    return following(name, type, () -> new ReadModelSink<>(store.projections(), events, handler));
  }

  /** As {@link #projection}, for effects elsewhere: each event is handled at least once. */
  public <E> Spec<Projection> subscription(
      String name, DurableType<?, E, ?> type, Projection.Subscriber<E> subscriber) {
    requireNonNull(subscriber, "subscriber");
    EventFormat<E> events = own(type).events();
    return following(
        name,
        type,
        () -> new SubscriberSink<>(store.projections(), store.machine(), events, subscriber));
  }

  private Spec<Projection> following(
      String name, DurableType<?, ?, ?> type, Supplier<ProjectionService.Sink> sinks) {
    StreamId.storable("A projection's name", name, StreamId.MAX_NAME_BYTES);
    JournalException.requireSchema2(store, "A projection or subscription");
    String source = type.key().name();
    nodes.declareProjection(name, source);
    return Spec.of(
        Projection.class, () -> new ProjectionService(store, nodes, name, source, sinks.get()));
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
    requireOpen();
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
    EventFormat<E> format = own(type).events();
    try {
      return decode(store.events().after(type.key().name(), afterOffset, checked(limit)), format);
    } catch (SQLException e) {
      throw JournalException.unavailable(e);
    }
  }

  /**
   * One id's events, in order, but for those that were erased or dropped.
   *
   * @param fromSequence the number of the first that is wanted; they begin at 1
   * @throws JournalException if the database fails, or one of the events cannot be read
   * @throws IllegalArgumentException unless the limit is from 1 to 100,000
   */
  public <E> List<StoredEvent<E>> read(
      DurableType<?, E, ?> type, String id, long fromSequence, int limit) {
    EventFormat<E> format = own(type).events();
    StreamId stream = new StreamId(type.key().name(), id);
    try {
      return decode(store.events().of(stream, fromSequence, checked(limit)), format);
    } catch (SQLException e) {
      throw JournalException.unavailable(e);
    }
  }

  /**
   * Runs a query on the journal's database, such as one of a projection's tables, in a transaction.
   *
   * @throws JournalException if the database fails, or the query throws an {@code SQLException}
   */
  public <T extends @Nullable Object> T query(Query<T> query) {
    try {
      return store.query(connection -> query.run(LentConnection.of(connection)));
    } catch (SQLException e) {
      throw JournalException.unavailable(e);
    }
  }

  private static int checked(int limit) {
    if (limit < 1 || limit > MAX_READ) {
      throw new IllegalArgumentException("The limit must be 1 to " + MAX_READ + ", not " + limit);
    }
    return limit;
  }

  private static <E> List<StoredEvent<E>> decode(List<EventRow> rows, EventFormat<E> format) {
    return rows.stream().map(row -> Stored.of(row, format)).toList();
  }

  @SuppressWarnings("unchecked") // Each type maps to a copy of itself.
  private <M, E, S> DurableType<M, E, S> own(DurableType<M, E, S> type) {
    return (DurableType<M, E, S>) types.computeIfAbsent(type, first -> first.with(codecs));
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("The journal is closed");
    }
  }

  /** Finishes the commits that wait, and ends the journal's threads and connections. */
  @Override
  public void close() {
    closed = true;
    reminders.close();
    nodes.close();
    store.close();
  }
}
