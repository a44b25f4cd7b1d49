package dev.orrery.examples.bank;

import static dev.orrery.examples.bank.BankClient.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Node;
import dev.orrery.durable.Journal;
import dev.orrery.examples.bank.Transfer.Order;
import dev.orrery.examples.bank.Transfer.Status;
import dev.orrery.examples.http.JsonServer;
import dev.orrery.testkit.TestNode;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BankTest {
  private final BankClient client = new BankClient(Duration.ofSeconds(60));
  private Journal journal;

  @BeforeEach
  void openJournal(@TempDir Path folder) {
    journal = Journal.open(folder.resolve("bank.db"));
  }

  @AfterEach
  void close() {
    client.close();
    journal.close();
  }

  private String serve(Node node) throws Exception {
    Bank.host(node, journal);
    var server = new JsonServer(new BankApi(new Teller(node)), () -> false);
    String url =
        "http://127.0.0.1:" + server.listen(node.vertx(), "127.0.0.1", 0).await().actualPort();
    assertThat(client.put(url + "/accounts/ada", "{\"balance\": 100}").status()).isEqualTo(200);
    assertThat(client.put(url + "/accounts/bob", "{\"balance\": 0}").status()).isEqualTo(200);
    return url;
  }

  @Test
  void aRepeatedTransferMovesMoneyOnceAlsoAfterARestart() throws Exception {
    for (int start = 0; start < 2; start++) {
      try (Node node = Node.start()) {
        String url = serve(node);
        for (int i = 0; i < 2; i++) {
          var answer = client.put(url + "/transfers/rent", order("ada", "bob", 30));
          assertThat(answer.body().getString("status")).isEqualTo("done");
        }
        assertThat(client.get(url + "/accounts/ada").body().getLong("balance")).isEqualTo(70);
        assertThat(client.get(url + "/audit").body())
            .isEqualTo(
                new JsonObject(
                    """
                    {"accounts": 2, "opened": 100, "total": 100, "inTransit": 0, "transfers": 1,
                     "violations": 0}"""));
      }
    }
  }

  @Test
  void aRefusedTransferStaysRefusedWhenTheMoneyArrives() throws Exception {
    try (Node node = Node.start()) {
      String url = serve(node);
      assertThat(client.put(url + "/transfers/t1", order("bob", "ada", 5)).status()).isEqualTo(422);
      client.put(url + "/transfers/t2", order("ada", "bob", 50));
      assertThat(client.get(url + "/transfers/t1").status()).isEqualTo(422);
      assertThat(client.put(url + "/transfers/t1", order("bob", "ada", 5)).status()).isEqualTo(422);
    }
  }

  @Test
  void badRequestsAreRefusedWithTheirCause() throws Exception {
    record Bad(String method, String path, String body, int status, String cause) {}
    try (Node node = Node.start()) {
      String url = serve(node);
      client.put(url + "/transfers/used", order("ada", "bob", 1));
      for (Bad bad :
          List.of(
              new Bad("PUT", "/transfers/t", order("ada", "bob", -1), 400, "amount"),
              new Bad("PUT", "/transfers/t", order("ada", "ada", 1), 400, "different"),
              new Bad("PUT", "/transfers/t", order("ada", "eve", 1), 404, "no account eve"),
              new Bad("PUT", "/transfers/t", "{\"amount\": 1}", 400, "from"),
              new Bad("PUT", "/transfers/used", order("ada", "bob", 2), 409, "another transfer"),
              new Bad("PUT", "/accounts/ada", "{\"balance\": 5}", 409, "another balance"),
              new Bad("PUT", "/accounts/eve", "{\"balance\": 1.5}", 400, "whole number"),
              new Bad("PUT", "/accounts/eve", "{\"balance\":", 400, "not JSON"),
              new Bad("PUT", "/accounts/eve", "", 400, "JSON"),
              new Bad("PUT", "/accounts/eve", "[".repeat(4000), 400, "JSON"),
              new Bad("PUT", "/accounts/eve", " ".repeat(100_000), 413, "4096 bytes"),
              new Bad("GET", "/accounts/a%20b", "", 400, "The id"),
              new Bad("GET", "/transfers/t", "", 404, "no transfer t"),
              new Bad("POST", "/accounts/ada", "", 405, "PUT"),
              new Bad("GET", "/", "", 404, "/audit"))) {
        var answer = client.send(bad.method, url + bad.path, bad.body);
        assertThat(answer.status()).as(bad.cause).isEqualTo(bad.status);
        assertThat(answer.body().getString("error")).contains(bad.cause);
      }
      assertThat(client.get(url + "/accounts/ada").body().getLong("balance")).isEqualTo(99);
    }
  }

  @Test
  void aTransferThatWasCutOffFinishesAlthoughNobodyAsksAgain() {
    try (TestNode crashing = TestNode.start()) {
      for (String id : List.of("ada", "bob")) {
        crashing
            .spawn(journal.spec(AccountService.TYPE, id, AccountService::new))
            .call(Account.open(50));
      }
      var transfer = crashing.spawn(journal.spec(TransferService.TYPE, "t", TransferService::new));
      assertThat(transfer.call(Transfer.start(new Order("ada", "bob", 30))).status())
          .isEqualTo(Status.PENDING);
    }
    try (TestNode node = TestNode.start()) {
      Bank.host(node, journal);
      node.awaitIdle();
      assertThat(node.lookup(Audit.KEY).call(Audit.report()))
          .isEqualTo(new Audit.Report(2, 100, 100, 0, 1, 0));
    }
  }

  @Test
  void theAuditorNoticesMoneyFromNowhere() {
    try (TestNode node = TestNode.start()) {
      Bank.host(node, journal);
      node.entities(Account.KEY).get("ada").call(Account.open(1));
      node.entities(Account.KEY).get("ada").tell(new Account.Deposit("forged", 9));
      node.awaitIdle();
      assertThat(node.lookup(Audit.KEY).call(Audit.report()))
          .isEqualTo(new Audit.Report(1, 1, 10, 0, 1, 1));
    }
  }
}
