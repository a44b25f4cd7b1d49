package dev.orrery.internal.journal;

import dev.orrery.Registration;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.limit.LogLimit;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** One journal's tables, connections and threads. Thread-safe. */
public final class Store implements AutoCloseable {
  /** Past this the oldest is forgotten: its service has gone, or the fence will restart it. */
  private static final int MOST_DOUBTS = 65_536;

  /**
   * Which connections do what.
   *
   * @param updaters for the journal's writes other than commits
   * @param readModels for the application's writes
   * @param queries for the application's reads
   */
  private record Pools(
      Connections writers,
      Connections readers,
      Connections updaters,
      Connections readModels,
      Connections queries) {
    List<Connections> all() {
      return List.of(writers, readers, readModels);
    }
  }

  private final String name;
  private final JournalSettings settings;
  private final Machine machine;
  private final Pools pools;
  private final Schema schema;
  private final LogLimit logLimit;
  private final JournalCounts counts = new JournalCounts();
  private final Permits recoveries;
  private final Committer committer;
  private final Ticker ticker;
  private final EventTable events;
  private final ReminderTable reminders;
  private final MessageTable messages;
  private final ProjectionTable projections;
  private final Ageing ageing;
  private final JournalHealth health;

  /** Where each stream ended before a commit whose outcome is unknown. Guarded by itself. */
  private final SequencedMap<StreamId, Head> doubts = new LinkedHashMap<>();

  private Store(
      Database database, JournalSettings settings, Machine machine, Pools pools, Schema schema) {
    this.name = database.name();
    this.settings = settings;
    this.machine = machine;
    this.pools = pools;
    this.schema = schema;
    logLimit = new LogLimit(machine::nanoTime);
    recoveries = new Permits(settings.recoveries());
    events = new EventTable(pools.readers);
    reminders = new ReminderTable(pools.readers, pools.updaters);
    messages = new MessageTable(pools.readers, pools.updaters, schema);
    projections = new ProjectionTable(pools.readers, pools.updaters, pools.readModels, schema);
    health = new JournalHealth(this, machine);
    ageing = new Ageing(pools.readers, pools.updaters, projections);
    // SQLite's driver pins a virtual thread, and we cannot cut short the wait for another's pool.
    boolean writesAlone = pools.writers.dialect() instanceof Postgres && !database.pooled();
    committer =
        new Committer(pools.writers, writesAlone, settings.timeout(), machine, counts, logLimit);
    ticker = new Ticker(machine, settings.poll(), pools.all(), logLimit);
  }

  /** Connects, and creates or migrates the schema where that is needed and allowed. */
  public static Store open(Database database, JournalSettings settings, Machine machine)
      throws SQLException {
    Pools pools = poolsOf(database, settings, machine);
    Schema schema = new Schema(pools.readers);
    pools.writers.use(schema::establish);
    return new Store(database, settings, machine, pools, schema);
  }

  private static Pools poolsOf(Database database, JournalSettings settings, Machine machine)
      throws SQLException {
    String product;
    try (Connection first = database.connect()) {
      product = first.getMetaData().getDatabaseProductName();
      database.adaptTo(first);
    }
    BiFunction<Dialect, Integer, Connections> pool =
        (dialect, size) -> new Connections(database, dialect, size, settings.timeout(), machine);
    switch (product) {
      case "PostgreSQL" -> {
        Dialect ours = new Postgres(settings.timeout(), database.ownsSessions());
        Connections readers = pool.apply(ours, settings.readers());
        Connections theirs =
            pool.apply(new Postgres(settings.timeout(), false), settings.readers());
        return new Pools(pool.apply(ours, 2), readers, readers, theirs, theirs);
      }
      case "SQLite" -> {
        // Its own lock is not fair, so all writers take turns at one connection.
        Dialect sqlite = new Sqlite(settings.timeout(), machine);
        Connections writer = pool.apply(sqlite, 1);
        Connections readers = pool.apply(sqlite, settings.readers());
        return new Pools(writer, readers, writer, writer, readers);
      }
      default ->
          throw new IncompatibleDatabase("it runs on SQLite and PostgreSQL, not on " + product);
    }
  }

  /** Stores the append in the next shared commit, and blocks for the outcome. */
  public Outcome append(Append append) {
    long start = machine.nanoTime();
    boolean inDoubt = true;
    try {
      Outcome outcome = committer.commit(append);
      inDoubt = outcome instanceof Outcome.Failed failed && failed.mayHaveBeenStored();
      counts.committed(outcome, machine.nanoTime() - start);
      return outcome;
    } finally {
      if (inDoubt) {
        noteDoubt(append);
      }
    }
  }

  private void noteDoubt(Append append) {
    synchronized (doubts) {
      doubts.put(append.stream(), append.after());
      if (doubts.size() > MOST_DOUBTS) {
        doubts.pollFirstEntry();
      }
    }
  }

  /**
   * Blocks until the stream may be recovered. A commit of it that is in doubt might yet land, so an
   * empty one competes for its place: after either has won, nothing more can happen. And while
   * commits pile up, no further service joins them.
   */
  public void prepareRecovery(StreamId stream) throws SQLException {
    Head before;
    synchronized (doubts) {
      before = doubts.get(stream);
    }
    if (before != null) {
      Outcome outcome =
          committer.commit(Append.receiving(stream, before, newCommitId(), List.of()));
      if (outcome instanceof Outcome.Failed failed) {
        throw failed.cause() instanceof SQLException e ? e : new SQLException(failed.cause());
      }
      synchronized (doubts) {
        doubts.remove(stream, before);
      }
    }
    CompletableFuture<?> backlog = committer.backlog();
    if (backlog != null && !pools.writers.awaitWhileAnswering(backlog, machine.nanoTime())) {
      throw pools.writers.silence(null);
    }
  }

  public long newCommitId() {
    return machine.random().nextLong();
  }

  /** Runs the application's reads as one transaction, and blocks. */
  public <T> T query(Sql.Work<T> work) throws SQLException {
    return pools.queries.transaction(false, work);
  }

  /** Runs the task, which must not block, once per poll. */
  public Registration onPoll(Runnable task) {
    return ticker.onPoll(task);
  }

  public int commitsWaiting() {
    return committer.waiting();
  }

  public Permits recoveries() {
    return recoveries;
  }

  public Schema schema() {
    return schema;
  }

  public EventTable events() {
    return events;
  }

  public ReminderTable reminders() {
    return reminders;
  }

  public MessageTable messages() {
    return messages;
  }

  public ProjectionTable projections() {
    return projections;
  }

  public Ageing ageing() {
    return ageing;
  }

  public JournalHealth health() {
    return health;
  }

  public JournalCounts counts() {
    return counts;
  }

  public JournalSettings settings() {
    return settings;
  }

  public Machine machine() {
    return machine;
  }

  public LogLimit logLimit() {
    return logLimit;
  }

  /** Which database it is, without any secret. */
  public String name() {
    return name;
  }

  @Override
  public void close() {
    committer.close();
    ticker.close();
    pools.all().forEach(Connections::close);
  }
}
