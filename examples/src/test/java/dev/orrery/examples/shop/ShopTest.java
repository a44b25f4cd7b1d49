package dev.orrery.examples.shop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.durable.Journal;
import dev.orrery.examples.http.Response;
import dev.orrery.testkit.TestNode;
import io.vertx.core.buffer.Buffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShopTest {
  private final List<String> mails = new CopyOnWriteArrayList<>();
  @TempDir Path folder;
  private Journal journal;
  private TestNode node;

  @BeforeEach
  void open() {
    journal = Journal.open(folder.resolve("shop.db"));
    node = TestNode.start();
    Shop.host(node, journal, Duration.ofMinutes(1), new Mail(mails::add));
  }

  @AfterEach
  void close() {
    node.close();
    journal.close();
  }

  private Response send(String method, String path, String body) {
    Response response =
        new ShopApi(node, journal).answer(method, path, Buffer.buffer(body.replace('\'', '"')));
    node.awaitIdle();
    return response;
  }

  private String get(String path) {
    return send("GET", path, "").body().encode().replace('"', '\'');
  }

  private String order(String... products) {
    send("POST", "/stock/tea", "{'add': 10}");
    for (String product : products) {
      send("PUT", "/carts/ada", "{'product': '" + product + "', 'quantity': 3}");
    }
    return send("POST", "/checkouts/ada", "{'email': 'ada@example.org'}").body().getString("order");
  }

  @Test
  void aPaidOrderIsMailedAndCountedOnce() {
    String order = order("tea");
    assertThat(get("/stock/tea")).isEqualTo("{'available':7,'reserved':3}");
    for (int i = 0; i < 2; i++) {
      assertThat(send("POST", "/payments/" + order, "").status()).isEqualTo(200);
    }
    node.advance(Duration.ofHours(1));
    assertThat(get("/stock/tea")).isEqualTo("{'available':7,'reserved':0}");
    assertThat(get("/best-sellers")).isEqualTo("{'bestSellers':[{'product':'tea','sold':3}]}");
    assertThat(get("/orders/" + order)).containsSubsequence("paid", "Placed", "Reserved", "Paid");
    assertThat(mails).singleElement().asString().contains("ada@example.org", "on its way");
  }

  @Test
  void anUnpaidOrderGivesItsStockBackAlsoAfterARestart() {
    String order = order("tea");
    close();
    open();
    node.advance(Duration.ofMinutes(2));
    assertThat(get("/stock/tea")).isEqualTo("{'available':10,'reserved':0}");
    assertThat(send("POST", "/payments/" + order, "").status()).isEqualTo(410);
    assertThat(mails).singleElement().asString().contains("not paid in time");
  }

  @Test
  void oneMissingProductReleasesTheOthers() {
    order("tea", "truffles");
    assertThat(get("/stock/tea")).isEqualTo("{'available':10,'reserved':0}");
    assertThat(mails).singleElement().asString().contains("truffles is out of stock");
  }

  @Test
  void anErasedCustomerLeavesNoAddressInTheFile() throws Exception {
    send("POST", "/payments/" + order("tea"), "");
    String unpaid = order("tea");
    assertThat(send("DELETE", "/customers/ada", "").body().getInteger("orders")).isEqualTo(2);
    assertThat(send("GET", "/orders/" + unpaid, "").status()).isEqualTo(404);
    assertThat(get("/stock/tea")).isEqualTo("{'available':17,'reserved':0}");
    close();
    assertThat(Files.readString(folder.resolve("shop.db"), ISO_8859_1))
        .doesNotContain("example.org");
  }

  @Test
  void badRequestsAreRefusedWithTheirCause() {
    assertThat(send("POST", "/checkouts/ada", "{'email': 'a@b\\nc'}").status()).isEqualTo(400);
    assertThat(send("POST", "/checkouts/ada", "{'email': 'a@b'}").status()).isEqualTo(409);
    assertThat(send("PATCH", "/carts/ada", "").status()).isEqualTo(405);
    assertThatThrownBy(() -> send("POST", "/stock/tea", "{'add': -1}")).hasMessageContaining("add");
  }
}
