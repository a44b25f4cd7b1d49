package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.durable.Tally.Added;
import dev.orrery.testkit.TestNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to one database or its driver. */
class JournalDriverTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir Path folder;

  static final class Writer {
    public static void main(String[] args) {
      try (Journal journal = Journal.open(Path.of(args[0]));
          Node node = Node.start()) {
        Handle<Tally> tally = node.spawn(journal.spec(Tally.TYPE, args[1], Tally.Service::new));
        IntStream.range(0, 50).forEach(i -> tally.call(add(1), PATIENCE));
      }
    }
  }

  private Process startWriter(String id, Predicate<String> onClassPath) throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(onClassPath)
            .collect(Collectors.joining(File.pathSeparator));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String file = folder.resolve("shared.db").toString();
    return new ProcessBuilder(
            java, "-XX:TieredStopAtLevel=1", "-cp", classPath, Writer.class.getName(), file, id)
        .redirectErrorStream(true)
        .start();
  }

  private static String outputOf(Process process) {
    return process.inputReader().lines().collect(Collectors.joining("\n"));
  }

  @Test
  void severalProcessesShareOneSqliteFile() throws Exception {
    for (Process writer : List.of(startWriter("a", jar -> true), startWriter("b", jar -> true))) {
      String output = outputOf(writer);
      assertThat(writer.waitFor()).as(output).isZero();
    }
    try (Journal journal = Journal.open(folder.resolve("shared.db"))) {
      assertThat(journal.read(Tally.TYPE, 0, 1000)).hasSize(100);
    }
  }

  @Test
  void aMissingDriverIsNamed() throws Exception {
    assertThat(outputOf(startWriter("a", jar -> !jar.contains("sqlite-jdbc"))))
        .contains("Add the dependency org.xerial:sqlite-jdbc");
  }

  @Test
  void connectionsThatPostgresEndsAreReplacedWithoutAFailedCommit() throws Exception {
    String name = folder.getFileName().toString();
    try (TestDatabase database = TestDatabase.postgres();
        Journal journal =
            Journal.open(
                new TestDatabase(database.url() + "&ApplicationName=" + name, List.of()).config());
        Node node = Node.start()) {
      Handle<Tally> tally = node.spawn(journal.spec(Tally.TYPE, "a", Tally.Service::new));
      tally.call(add(1), PATIENCE);
      String endThem =
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '%s'"
              .formatted(name);
      assertThat(database.column(endThem)).isNotEmpty();
      await().atMost(PATIENCE).until(() -> database.column(endThem).isEmpty());
      assertThat(tally.call(add(2), PATIENCE)).isEqualTo(3);
    }
  }

  @Test
  void inPostgresNoCommitOvertakesOneThatHasItsOffsetsAndIsLate() throws Exception {
    try (TestDatabase database = TestDatabase.postgres();
        Journal journal = Journal.open(database.config());
        Journal other = Journal.open(database.config());
        TestNode node = TestNode.start()) {
      Handle<Tally> late = node.spawn(journal.spec(Tally.TYPE, "late", Tally.Service::new));
      Handle<Tally> prompt = node.spawn(other.spec(Tally.TYPE, "prompt", Tally.Service::new));
      late.call(add(1));
      String blocked =
          """
          SELECT DISTINCT pid FROM pg_locks
          WHERE relation = 'orrery_journal'::regclass AND cardinality(pg_blocking_pids(pid)) > 0""";
      CompletableFuture<Long> second;
      try (Connection blocker = database.connect();
          Statement statement = blocker.createStatement()) {
        statement.execute("BEGIN; SELECT 1 FROM orrery_streams WHERE id = 'late' FOR UPDATE");
        var first = late.ask(add(2)).toCompletableFuture();
        await().atMost(PATIENCE).until(() -> database.column(blocked).size() == 1);
        second = prompt.ask(add(3)).thenCombine(first, Long::sum).toCompletableFuture();
        await().atMost(PATIENCE).until(() -> database.column(blocked).size() == 2);
        assertThat(journal.read(Tally.TYPE, 0, 10)).hasSize(1);
      }
      second.join();
      assertThat(journal.read(Tally.TYPE, 0, 10))
          .extracting(StoredEvent::event)
          .containsExactly(new Added(1), new Added(2), new Added(3));
    }
  }
}
