package dev.orrery.durable;

import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.orrery.CallException;
import dev.orrery.Handle;
import dev.orrery.testkit.TestNode;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass on SQLite and on PostgreSQL. */
@ParameterizedClass
@ValueSource(strings = {"SQLite", "PostgreSQL"})
abstract class OnEachDatabase {
  @Parameter String engine;
  @TempDir Path folder;
  TestDatabase database;
  TestNode node;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @BeforeEach
  void createDatabase() throws SQLException {
    database =
        closedLater(
            engine.equals("SQLite") ? TestDatabase.sqlite(folder) : TestDatabase.postgres());
    node = closedLater(TestNode.start());
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }

  <T extends AutoCloseable> T closedLater(T resource) {
    opened.push(resource);
    return resource;
  }

  Journal open(String... durableSettings) {
    return closedLater(Journal.open(database.config(durableSettings)));
  }

  Handle<Tally> spawn(Journal journal, String id) {
    return node.spawn(journal.spec(Tally.TYPE, id, Tally.Service::new));
  }

  /** For what comes with a poll, which runs on real time, and then needs the node's timers. */
  void advanceUntil(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> {
              node.advance(Duration.ofSeconds(1));
              return condition.call();
            });
  }

  static JournalException failureOf(Runnable call) {
    return (JournalException) catchThrowableOfType(CallException.class, call::run).getCause();
  }
}
