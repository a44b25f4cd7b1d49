package dev.orrery.drills.journal;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.CallException;
import dev.orrery.Entities;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.drills.Commands;
import dev.orrery.drills.DrillDatabase;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.LiveHeap;
import dev.orrery.drills.NodeProcess;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.internal.node.LocalNode;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Durable entities under more load than their database takes, with default settings and a heap of
 * 256 MiB. With {@code -Djournal.long}, outages last a minute, and a million entities are woken.
 */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class JournalOverloadDrill {
  private static final Duration OUTAGE =
      Duration.ofSeconds(Boolean.getBoolean("journal.long") ? 60 : 10);
  private static final Duration LONG = Duration.ofMinutes(25);

  sealed interface Message {}

  record Add(long number) implements Message {}

  record Count(Reply<Long> reply) implements Message {}

  record Added(long number) {}

  static final class Counter implements DurableService<Message, Added, Long> {
    @Override
    public Long initial() {
      return 0L;
    }

    @Override
    public Long apply(Long count, Added event) {
      return count + 1;
    }

    @Override
    public void receive(DurableContext<Message, Added, Long> context, Message message) {
      switch (message) {
        case Add(long number) -> context.persist(new Added(number));
        case Count(var reply) -> reply.complete(context.state());
      }
    }
  }

  static final class Member {
    private final Node node = Node.start();
    private final Journal journal = Journal.open();
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong refused = new AtomicLong();
    private final Set<Long> inDoubt = ConcurrentHashMap.newKeySet();
    private final Entities<Message> counters;
    private volatile boolean going = true;
    private Connection blocker;

    Member(int maxActive) {
      var type = DurableType.of(Key.of("counter", Message.class), Added.class, Long.class);
      Hosting hosting =
          maxActive > 0
              ? Hosting.anywhere().maxActive(maxActive)
              : Hosting.anywhere().passivation(Duration.ofSeconds(30));
      counters = journal.entities(node.host(), type, Counter::new, hosting);
      node.onDeadLetter(
          letter -> {
            if (letter.message().orElseThrow() instanceof Add(long number)) {
              var unused =
                  letter.mayHaveArrived() ? inDoubt.add(number) : refused.incrementAndGet() > 0;
            }
          });
    }

    public static void main(String[] args) throws IOException {
      Commands.serve(new Member(Integer.parseInt(args[0]))::obey);
    }

    private Object obey(List<String> words) throws Exception {
      switch (words.getFirst()) {
        case "tell" -> {
          for (int id = Integer.parseInt(words.get(1)); id > 0; id--) {
            counters.get("t" + id).tell(new Add(sent.incrementAndGet()));
          }
        }
        case "send" -> Thread.startVirtualThread(() -> send(Integer.parseInt(words.get(1))));
        case "flow" -> Thread.startVirtualThread(this::flow);
        case "halt" -> going = false;
        case "block" -> {
          blocker = connect();
          blocker.createStatement().execute("BEGIN; LOCK TABLE orrery_streams");
        }
        case "unblock" -> blocker.close();
        case "call" -> {
          try {
            return counters.get("0").call(Count::new, Duration.ofSeconds(30));
          } catch (CallException e) {
            return e.getMessage().replace('\n', ' ');
          }
        }
        case "heap" -> {
          return LiveHeap.bytes() >> 20;
        }
        default -> {
          return balance();
        }
      }
      return "done";
    }

    private void send(int entities) {
      Semaphore window = new Semaphore(1000);
      for (int id = 0; id < entities; id++) {
        window.acquireUninterruptibly();
        counters
            .get("s" + id)
            .send(new Add(sent.incrementAndGet()))
            .whenComplete((done, e) -> window.release());
      }
    }

    /** Up to 5,000 a second by {@code tell}, and as many by an awaited {@code send}. */
    private void flow() {
      for (boolean awaited : new boolean[] {false, true}) {
        Thread.startVirtualThread(
            () -> {
              for (int i = 0; going; i++) {
                Add add = new Add(sent.incrementAndGet());
                if (awaited) {
                  counters.get("" + i % 500).send(add).toCompletableFuture().join();
                } else {
                  counters.get("" + i % 500).tell(add);
                }
                if (i % 50 == 0) {
                  LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
                }
              }
            });
      }
    }

    /** Sent, stored, and reported and not stored. */
    private String balance() throws SQLException {
      try (Connection connection = connect();
          var query =
              connection.prepareStatement(
                  "SELECT count(*), count(*) FILTER (WHERE payload = ANY (?)) FROM orrery_events")) {
        String[] doubts =
            inDoubt.stream().map(n -> "{\"number\":" + n + "}").toArray(String[]::new);
        query.setObject(1, doubts);
        ResultSet row = query.executeQuery();
        row.next();
        long unheard = ((LocalNode) node).deadLetters().missed();
        return sent
            + " "
            + row.getLong(1)
            + " "
            + (refused.get() + unheard + doubts.length - row.getLong(2));
      }
    }

    private Connection connect() throws SQLException {
      return DriverManager.getConnection(node.config().getString("orrery.durable.url"));
    }
  }

  private interface Drill {
    void on(NodeProcess node, DrillDatabase database) throws Exception;
  }

  private record Balance(long sent, long stored, long reported) {}

  private static void drill(String name, int maxActive, Drill drill) throws Exception {
    try (Lab lab = Lab.isolated(name, "a");
        DrillDatabase database = new DrillDatabase(lab)) {
      assumeTrue(database.isPostgres(), "It needs PostgreSQL");
      Launch launch =
          Launch.of(Member.class, "" + maxActive)
              .settings("orrery.durable.url = \"" + database.url() + "\"");
      NodeProcess node = lab.start("a", launch).awaitReady();
      drill.on(node, database);
      assertThat(node.log()).doesNotContain("OutOfMemoryError");
    }
  }

  private static Balance awaitBalance(NodeProcess node, long leastSent) {
    long start = System.nanoTime();
    Balance balance =
        await()
            .atMost(LONG)
            .pollInterval(Duration.ofSeconds(2))
            .until(
                () -> {
                  long[] figures =
                      Stream.of(node.ask("balance").split(" "))
                          .mapToLong(Long::parseLong)
                          .toArray();
                  return new Balance(figures[0], figures[1], figures[2]);
                },
                now -> now.sent >= leastSent && now.stored + now.reported >= now.sent);
    System.out.printf(
        "%s after %d s; heap %s MiB%n",
        balance, (System.nanoTime() - start) / 1_000_000_000, node.ask("heap"));
    assertThat(balance.stored + balance.reported).isEqualTo(balance.sent);
    return balance;
  }

  @Test
  void aHundredThousandEntitiesThatAreWokenAtOnceAllStoreTheirEvent() throws Exception {
    drill(
        "journal-wake",
        0,
        (node, database) -> {
          node.ask("tell 100000");
          assertThat(awaitBalance(node, 100_000).reported).isZero();
        });
  }

  @Test
  @EnabledIfSystemProperty(named = "journal.long", matches = "true")
  void ofAMillionWithMaxActiveNoSendIsRefusedAndEachRefusedTellIsReported() throws Exception {
    drill(
        "journal-million",
        10_000,
        (node, database) -> {
          node.ask("send 1000000");
          assertThat(awaitBalance(node, 1_000_000).reported).isZero();
          node.ask("tell 1000000");
          awaitBalance(node, 2_000_000);
        });
  }

  @Test
  void whatIsSentWhileTheDatabaseIsDownOrStuckIsStoredOrReported() throws Exception {
    drill(
        "journal-outage",
        0,
        (node, database) -> {
          node.ask("flow");
          await().atMost(PATIENCE).until(() -> node.ask("call").matches("[1-9]\\d*"));
          database.crash();
          sitOut(node, "refused");
          database.start();
          await().atMost(PATIENCE).until(() -> node.ask("call").matches("\\d+"));
          node.ask("block");
          sitOut(node, "timeout");
          node.ask("halt");
          node.ask("unblock");
          awaitBalance(node, 1);
          long lines = node.log().lines().filter(line -> line.matches("\\d.*")).count();
          long deadLetters =
              node.log().lines().filter(line -> line.contains(" DeadLetter ")).count();
          System.out.println(
              lines + " entries in the log, " + deadLetters + " of them dead letters");
          assertThat(lines - deadLetters).isLessThan(100);
        });
  }

  private static void sitOut(NodeProcess node, String cause) throws InterruptedException {
    Thread.sleep(OUTAGE);
    assertThat(node.ask("call")).contains("counter '0'", cause);
    long heap = Long.parseLong(node.ask("heap"));
    System.out.println("Heap at the end of the outage: " + heap + " MiB");
    assertThat(heap).isLessThan(64);
  }
}
