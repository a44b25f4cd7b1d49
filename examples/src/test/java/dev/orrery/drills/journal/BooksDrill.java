package dev.orrery.drills.journal;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.Node;
import dev.orrery.cluster.Cluster;
import dev.orrery.drills.Commands;
import dev.orrery.drills.DrillDatabase;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import dev.orrery.durable.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The books on real processes. One goes through PgBouncer, and one has a standby as its first host.
 */
class BooksDrill {
  private static final Path PGBOUNCER = Path.of("/usr/sbin/pgbouncer");
  private static final String ACKED = "acked ";

  static final class Member {
    public static void main(String[] args) throws IOException {
      Journal journal = Journal.open();
      Node node = Cluster.join().node();
      Books.host(node, journal);
      AtomicBoolean going = new AtomicBoolean(true);
      Thread.startVirtualThread(
          () -> {
            Random random = new Random();
            for (int i = 0; going.get(); i++) {
              Books.request(node, random, ProcessHandle.current().pid() + "-" + i)
                  .thenAccept(promise -> System.out.println(ACKED + promise));
              LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
          });
      Audit audit = new Audit(journal);
      Commands.serve(
          words -> {
            try {
              return switch (words.getFirst()) {
                case "halt" -> going.getAndSet(false);
                case "rests" -> audit.isAtRest();
                default -> audit.check(words.subList(1, words.size())) + " payments";
              };
            } catch (AssertionError e) {
              return "wrong: " + e.getMessage().replace('\n', ' ');
            }
          });
    }
  }

  @Test
  @Timeout(value = 8, unit = TimeUnit.MINUTES)
  void theyBalanceThroughCrashesOfNodesAndOfPostgres() throws Exception {
    try (Lab lab = Lab.isolated("books", "a", "b", "c");
        DrillDatabase database = new DrillDatabase(lab)) {
      assumeTrue(
          database.isPostgres() && Files.exists(PGBOUNCER), "It needs PostgreSQL and PgBouncer");
      String host = lab.serverHost();
      String unsafe = "&options=-c%20synchronous_commit=off";
      database.startStandby(5433);
      startPgBouncer(lab);
      Launch direct = launch(database.url() + unsafe);
      Launch standbyFirst = launch(database.url().replace(host, host + ":5433," + host + ":5432"));
      Launch pooled = launch(database.url().replace(host, host + ":6432"));
      List<NodeProcess> runs =
          new ArrayList<>(
              List.of(
                  lab.start("a", direct), lab.start("b", standbyFirst), lab.start("c", pooled)));
      awaitProgress(runs);

      runs.get(0).kill();
      database.crash();
      database.start();
      awaitProgress(runs);
      runs.add(lab.start("a", direct));
      awaitProgress(runs);
      runs.get(1).kill();
      awaitProgress(runs);

      List<NodeProcess> left = runs.stream().filter(NodeProcess::isAlive).toList();
      left.forEach(node -> node.ask("halt"));
      String promises =
          String.join(" ", runs.stream().flatMap(node -> acked(node).stream()).toList());
      // A request that was under way at the halt may yet be stored.
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> {
                assertThat(left.getFirst().ask("rests")).isEqualTo("true");
                assertThat(left.getFirst().ask("check " + promises)).matches("\\d+ payments");
              });
      System.out.println(left.getFirst().ask("check " + promises));
      for (String run : List.of("postgres-1.log", "postgres-2.log")) {
        assertThat(Files.readString(lab.directory().resolve(run)))
            .doesNotContain("prepared statement");
      }
    }
  }

  private static Launch launch(String url) {
    return Launch.of(Member.class).settings("orrery.durable.url = \"" + url + "\"");
  }

  private static void startPgBouncer(Lab lab) throws IOException {
    Path settings = Files.createTempFile("pgbouncer", ".ini");
    settings.toFile().deleteOnExit();
    settings.toFile().setReadable(true, false);
    Files.writeString(
        settings,
        """
        [databases]
        postgres = host=%1$s user=postgres
        [pgbouncer]
        listen_addr = %1$s
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 3
        server_login_retry = 1
        ignore_startup_parameters = extra_float_digits
        """
            .formatted(lab.serverHost()));
    lab.startServer("pgbouncer", "postgres", PGBOUNCER.toString(), settings.toString());
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                Files.readString(lab.directory().resolve("pgbouncer.log")).contains("process up"));
  }

  private static List<String> acked(NodeProcess node) {
    return node.lines().stream()
        .filter(line -> line.startsWith(ACKED))
        .map(line -> line.substring(ACKED.length()))
        .toList();
  }

  private static void awaitProgress(List<NodeProcess> runs) {
    List<NodeProcess> alive = runs.stream().filter(NodeProcess::isAlive).toList();
    List<Integer> before = alive.stream().map(node -> acked(node).size()).toList();
    for (int i = 0; i < alive.size(); i++) {
      NodeProcess node = alive.get(i);
      int goal = before.get(i) + 40;
      await("requests through " + node).atMost(PATIENCE).until(() -> acked(node).size() >= goal);
    }
  }
}
