package dev.orrery.examples.bank;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.CallException;
import dev.orrery.Node;
import dev.orrery.cluster.testkit.TestCluster;
import dev.orrery.examples.bank.Transfer.Order;
import dev.orrery.examples.bank.Transfer.Receipt;
import dev.orrery.examples.bank.Transfer.Status;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The bank as it runs in production, on three members that the seed torments. */
class BankChaosTest {
  private static final List<String> ACCOUNTS = List.of("ada", "bob", "cy", "dee");
  private static final long OPENING = 100;
  private static final int TRANSFERS = 60;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
  void theBankKeepsItsTotal() {
    TestCluster.forEachSeed(
        3,
        seed -> {
          try (TestCluster cluster =
              TestCluster.start(seed, 3, member -> Bank.host(member.node(), member.journal()))) {
            for (String account : ACCOUNTS) {
              node(cluster, 0).entities(Account.KEY).get(account).call(Account.open(OPENING));
            }

            cluster.chaos(ofMinutes(1));
            Map<String, Order> orders = order(cluster, new Random(seed));
            Map<String, Long> expected = settle(cluster, orders);

            for (String account : ACCOUNTS) {
              assertThat(
                      node(cluster, 1).entities(Account.KEY).get(account).call(Account.balance()))
                  .contains(expected.get(account));
            }
            Audit.Report report = node(cluster, 2).lookup(Audit.KEY).call(Audit.report());
            assertThat(report.balances()).isEqualTo(OPENING * ACCOUNTS.size());
            assertThat(report.inTransit()).isZero();
            assertThat(report.violations()).isZero();
          }
        });
  }

  /** Orders a transfer each second, through any member, and waits for no answer. */
  private static Map<String, Order> order(TestCluster cluster, Random random) {
    Map<String, Order> orders = new LinkedHashMap<>();
    for (int i = 0; i < TRANSFERS; i++) {
      int from = random.nextInt(ACCOUNTS.size());
      int to = (from + 1 + random.nextInt(ACCOUNTS.size() - 1)) % ACCOUNTS.size();
      Order order = new Order(ACCOUNTS.get(from), ACCOUNTS.get(to), 1 + random.nextInt(60));
      orders.put("t" + i, order);
      node(cluster, random.nextInt(3))
          .entities(Transfer.KEY)
          .get("t" + i)
          .ask(Transfer.start(order));
      cluster.advance(ofSeconds(1));
    }
    return orders;
  }

  /** Repeats each order until it is final, and gives the balances that the receipts add up to. */
  private static Map<String, Long> settle(TestCluster cluster, Map<String, Order> orders) {
    Map<String, Long> balances = new HashMap<>();
    ACCOUNTS.forEach(account -> balances.put(account, OPENING));
    cluster.advance(ofSeconds(30));
    orders.forEach(
        (id, order) -> {
          cluster.awaitUntil(
              id + " to be final", () -> status(cluster, id, order) != Status.PENDING);
          if (status(cluster, id, order) == Status.DONE) {
            balances.merge(order.from(), -order.amount(), Long::sum);
            balances.merge(order.to(), order.amount(), Long::sum);
          }
        });
    return balances;
  }

  private static Status status(TestCluster cluster, String id, Order order) {
    try {
      Receipt receipt = node(cluster, 0).entities(Transfer.KEY).get(id).call(Transfer.start(order));
      return receipt.status();
    } catch (CallException e) {
      return Status.PENDING;
    }
  }

  private static Node node(TestCluster cluster, int index) {
    return cluster.member(index).node();
  }
}
