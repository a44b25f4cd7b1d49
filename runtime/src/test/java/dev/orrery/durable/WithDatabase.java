package dev.orrery.durable;

import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.orrery.CallException;
import dev.orrery.Handle;
import dev.orrery.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;

/** A test with a database and a node, which closes what it has opened. */
abstract class WithDatabase {
  TestDatabase database;
  TestNode node;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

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
