package dev.orrery.examples.bank;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.drills.DrillDatabase;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class BankDrill {
  private static final long OPENING_BALANCE = 1000;

  /** Enough that some must have needed the shards of a node that is gone. */
  private static final int ACKS_OF_PROGRESS = 25;

  private final List<NodeProcess> everyRun = new ArrayList<>();

  @Test
  @Timeout(value = 8, unit = TimeUnit.MINUTES)
  void noMoneyIsLostOrMovedTwiceThroughKillsFreezesPartitionsAndRestarts() throws Exception {
    try (Lab lab = Lab.isolated("bank", "a", "b", "c");
        DrillDatabase database = new DrillDatabase(lab)) {
      Launch launch =
          Launch.of(BusyBranch.class)
              .settings("bank { http.port = 0, database.url = \"" + database.url() + "\" }");
      List<NodeProcess> first = lab.startAll(launch, "a", "b", "c");
      for (int i = 0; i < BusyBranch.ACCOUNTS; i++) {
        String request = "put /accounts/a" + i + " {\"balance\":" + OPENING_BALANCE + "}";
        assertThat(first.getFirst().ask(request)).isEqualTo("200");
      }
      NodeProcess a = go(first.get(0));
      NodeProcess b = go(first.get(1));
      NodeProcess c = go(first.get(2));
      awaitProgress(a, b, c);

      a.kill();
      awaitProgress(b, c);
      a = go(lab.start("a", launch).awaitReady());
      awaitProgress(a, b, c);

      b.freeze();
      if (database.isPostgres()) { // It may have frozen holding SQLite's one write lock.
        awaitProgress(a, c);
      }
      b.thaw();
      awaitProgress(a, b, c);

      lab.network().partition("c");
      awaitProgress(a, b);
      lab.network().heal();
      awaitProgress(a, b, c);

      b.terminate();
      assertThat(b.awaitExit()).isZero();
      b = go(lab.start("b", launch).awaitReady());
      awaitProgress(a, b, c);

      if (database.isPostgres()) {
        database.crash();
        database.start();
        awaitProgress(a, b, c);
      }

      // The customers of c never return, so only durable messages can finish what they began.
      c.kill();
      halt(a);
      halt(b);
      checkTheBooks(a);
    }
  }

  private NodeProcess go(NodeProcess node) {
    everyRun.add(node);
    node.ask("go " + node.name() + everyRun.size());
    return node;
  }

  private static void halt(NodeProcess node) {
    for (int customers = Integer.parseInt(node.ask("halt")); customers > 0; customers--) {
      node.await("halted", PATIENCE);
    }
  }

  private static void awaitProgress(NodeProcess... nodes) {
    Map<NodeProcess, Integer> before = new HashMap<>();
    List.of(nodes).forEach(node -> before.put(node, said(node, "acked").size()));
    for (NodeProcess node : nodes) {
      await("transfers through " + node)
          .atMost(PATIENCE)
          .until(() -> said(node, "acked").size() >= before.get(node) + ACKS_OF_PROGRESS);
    }
  }

  private static List<String[]> said(NodeProcess node, String word) {
    return node.lines().stream()
        .filter(line -> line.startsWith(word + " "))
        .map(line -> line.split(" ", -1))
        .toList();
  }

  private List<String[]> saidByAll(String word) {
    return everyRun.stream().flatMap(node -> said(node, word).stream()).toList();
  }

  private void checkTheBooks(NodeProcess node) {
    List<String[]> sent = saidByAll("sent");
    Map<String, String> statuses = awaitFinalStatuses(node, sent);
    List<String[]> acked = saidByAll("acked");
    for (String[] ack : acked) {
      assertThat(statuses.get(ack[1])).as(ack[1]).isIn("done", "refused").isEqualTo(ack[2]);
    }

    Map<String, Long> expected = new TreeMap<>();
    Map<String, Long> actual = new TreeMap<>();
    for (int i = 0; i < BusyBranch.ACCOUNTS; i++) {
      expected.put("a" + i, OPENING_BALANCE);
      actual.put("a" + i, new JsonObject(node.ask("get /accounts/a" + i)).getLong("balance"));
    }
    for (String[] transfer : sent) {
      if (statuses.get(transfer[1]).equals("done")) {
        expected.merge(transfer[2], -Long.parseLong(transfer[4]), Long::sum);
        expected.merge(transfer[3], Long.parseLong(transfer[4]), Long::sum);
      }
    }
    assertThat(actual).isEqualTo(expected);

    JsonObject audit = new JsonObject(node.ask("get /audit"));
    assertThat(audit.getLong("total")).isEqualTo(BusyBranch.ACCOUNTS * OPENING_BALANCE);
    assertThat(audit.getLong("inTransit")).isZero();
    assertThat(audit.getLong("violations")).isZero();
    assertThat(audit.getLong("transfers"))
        .isEqualTo(Collections.frequency(statuses.values(), "done"));
    System.out.printf("%d sent, %d acknowledged; audit %s%n", sent.size(), acked.size(), audit);
  }

  /** Asking for a receipt does not move a transfer along. */
  private static Map<String, String> awaitFinalStatuses(NodeProcess node, List<String[]> sent) {
    Map<String, String> statuses = new HashMap<>();
    List<String> open = new ArrayList<>(sent.stream().map(transfer -> transfer[1]).toList());
    await("every accepted transfer to finish")
        .atMost(PATIENCE)
        .until(
            () -> {
              String[] answers = node.ask("statuses " + String.join(" ", open)).split(" ", -1);
              for (int i = 0; i < answers.length; i++) {
                statuses.put(open.get(i), answers[i]);
              }
              open.removeIf(id -> !statuses.get(id).equals("pending"));
              return open.isEmpty();
            });
    return statuses;
  }
}
