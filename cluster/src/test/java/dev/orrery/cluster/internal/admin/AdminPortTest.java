package dev.orrery.cluster.internal.admin;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.cluster.AdminPort;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.SharedCluster;
import dev.orrery.cluster.TestCluster;
import dev.orrery.cluster.internal.ctl.CtlCommand;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The API, the metrics and the command line, through the admin port of n0. */
@ExtendWith(SharedCluster.class)
class AdminPortTest {
  private static final Ports PORTS = new Ports();
  private static final Service<String> IDLE = (context, message) -> {};
  private static TestCluster cluster;
  private static Http admin;

  record Ping(Reply<String> reply) {}

  @BeforeAll
  static void open(TestCluster shared) {
    cluster = shared;
    admin = PORTS.open(cluster.get(0));
    PORTS.open(cluster.get(1));
  }

  @AfterAll
  static void close() {
    PORTS.close();
  }

  @Test
  void ctlPrintsTheTokenOfAnImageThatHasNoOtherProgram(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "simsim\n");

    assertThat(run(0, Map.of("ORRERY_ADMIN_TOKEN_FILE", file.toString()), "token").lines())
        .containsExactly("simsim");
    assertThat(run(1, Map.of(), "token")).contains("orrery.admin.token-file");
  }

  @Test
  void membersAreAnArrayAndATable() {
    JsonArray members = new JsonArray(admin.get("/api/members").body());

    assertThat(members.getJsonObject(0).getMap())
        .containsAllEntriesOf(
            Map.of(
                "name",
                "n0",
                "address",
                cluster.get(0).self().address(),
                "status",
                "up",
                "self",
                true));
    assertThat(new JsonArray(ctl("members", "--json"))).isEqualTo(members);
    assertThat(ctl("members")).containsPattern("n0 +\\S+ +up \\(this node\\)").contains("n1", "n2");
  }

  @Test
  void pagesListEachServiceOnce() {
    List<String> names = IntStream.range(0, 250).mapToObj(i -> "paged-" + i).toList();
    names.forEach(name -> spawn(cluster.node(0), name));

    List<String> listed = new ArrayList<>();
    for (Long after = 0L; after != null; ) {
      JsonObject page = admin.get("/api/services?contains=paged-&after=" + after).json();
      assertThat(page.getJsonArray("services").size()).isLessThanOrEqualTo(100);
      page.getJsonArray("services")
          .forEach(row -> listed.add(((JsonObject) row).getString("name")));
      after = page.getLong("next");
    }

    assertThat(listed).containsExactlyInAnyOrderElementsOf(names);
    assertThat(ctl("services", "paged-", "--limit", "2").lines())
        .hasSize(4)
        .last()
        .asString()
        .contains("--after");
    assertThat(admin.get("/api/services?limit=1001").status()).isEqualTo(400);
    assertThat(admin.get("/api/services?after=x").body()).contains("after must be a whole number");
  }

  @Test
  void aStuckServiceOnAnotherNodeLeadsTopAndShowsItsStack() {
    CountDownLatch release = new CountDownLatch(1);
    Handle<String> jammed =
        cluster
            .node(1)
            .spawn(
                Spec.<String>of(String.class, () -> (context, message) -> release.await())
                    .on(Dispatcher.thread("jam"))
                    .named(Key.of("jammed", String.class)));
    try {
      IntStream.range(0, 501).forEach(i -> jammed.tell("go"));

      await()
          .atMost(PATIENCE)
          .until(() -> admin.get("/api/service?name=jammed").body().contains("\"stuck\""));

      assertThat(ctl("service", "jammed")).contains("java.lang.String", "CountDownLatch.await");
      for (String by : List.of("backlog", "busy")) {
        assertThat(ctl("top", "--node", "n1", "--by", by, "--limit", "1"))
            .containsPattern(jammed + " +jammed .* stuck +500 ");
      }
      assertThat(admin.get("/api/overview").body()).contains("jammed");
    } finally {
      release.countDown();
    }
  }

  @Test
  void aWaitingServiceShowsItsPendingCall() {
    Handle<Ping> silent = cluster.node(0).spawn(Ping.class, () -> (context, ping) -> {});
    Handle<String> caller =
        cluster
            .node(0)
            .spawn(
                Spec.<String>of(
                        String.class,
                        () -> (context, message) -> silent.<String>call(Ping::new, PATIENCE))
                    .on(Dispatcher.sequential()));
    caller.tell("go");

    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(ctl("service", "" + caller))
                    .containsPattern("Pending calls +call to " + silent)
                    .contains("waiting for"));
    assertThat(ctl("stop", "" + caller)).contains("" + caller);
  }

  @Test
  void stoppingNeedsTheTokenAndLaterMessagesAreListedAsDeadLetters() {
    Handle<String> doomed = spawn(cluster.node(1), "doomed");

    assertThat(run(1, Map.of(), "stop", "doomed", "--url", "" + admin.port()))
        .contains("ORRERY_ADMIN_TOKEN");
    assertThat(ctl("services", "doomed", "-n", "n1")).contains("" + doomed);

    ctl("stop", "doomed");

    await().atMost(PATIENCE).until(() -> !ctl("services", "doomed", "-n", "n1").contains("doomed"));
    doomed.tell("late");
    assertThat(ctl("dead-letters", "-n", "n1")).containsPattern("STOPPED +String +" + doomed);
  }

  @Test
  void anyNameReachesItsServiceAndCannotDriveTheTerminal() {
    String name = "@a/../b?c=d&e #%20+;\u001b[2J\n" + "語".repeat(900);
    Handle<String> odd = spawn(cluster.node(0), name);

    assertThat(ctl("service", name))
        .contains("" + odd, "\\u001b[2J\\u000a")
        .doesNotContain("\u001b");
    assertThat(
            new JsonObject(ctl("service", name, "--json"))
                .getJsonObject("service")
                .getString("name"))
        .isEqualTo(name);
  }

  @Test
  void channelsAreListedToo() {
    cluster.node(0).channel(Key.of("chute", String.class), 8).tell("unread");
    assertThat(ctl("services", "chute")).containsPattern("chute +String +channel +\\w+ +1 ");
    assertThat(ctl("stop", "chute")).contains("n0/");
  }

  @Test
  void failuresSayWhatIsWrong() {
    Map<String, String> here = Map.of("ORRERY_ADMIN_PORT", "" + admin.port());
    assertThat(run(1, here, "top", "-n", "n9")).contains("No member is named n9", "n1");
    assertThat(run(1, here, "top", "-n", "n2")).contains("has not opened an admin port");
    assertThat(run(1, here, "service", "n0/999999999")).contains("no service n0/999999999");
    assertThat(run(1, here, "drain", "n1", "-n", "n2")).contains("--node says n2");
    assertThat(run(1, here, "members", "-u", "" + TestCluster.freePort()))
        .contains("Is the node running?");
    assertThat(run(1, here, "history", "--kinds", "crash")).contains("DOWN", "not crash");
    assertThat(run(1, here, "types", "--minutes", "11")).contains("from 1 to 10");
    assertThat(run(1, here, "entity", "nothing", "7"))
        .contains("No node hosts entities of type nothing");
    assertThat(run(1, here, "search", " ")).contains("Give a text");
    assertThat(run(0, here, "search", "[no such*"))
        .contains("No running service", "Left out: Node n2");
    assertThat(run(2, here, "membres")).contains("members");
  }

  @Test
  void theCommandLineFindsThePortAndTokenInTheNodesOwnFile(@TempDir Path directory)
      throws IOException {
    Path token = Files.writeString(directory.resolve("token"), Ports.TOKEN + "\n");
    Path file =
        Files.writeString(
            directory.resolve("node.conf"),
            "orrery.admin { host = 0.0.0.0, port = %d, token-file = \"%s\" }"
                .formatted(admin.port(), token));
    Handle<String> service = spawn(cluster.node(0), "found");

    assertThat(run(0, Map.of("ORRERY_CONFIG", "" + file), "stop", "found")).contains("" + service);
  }

  @Test
  void metricsCountMessagesCallsDeadLettersAndLinkBytesWithNoLabelPerService() {
    Key<Ping> key = Key.of("metered", Ping.class);
    cluster
        .node(1)
        .spawn(
            Spec.<Ping>of(Ping.class, () -> (context, ping) -> ping.reply().complete("pong"))
                .named(key));
    Handle<String> local = spawn(cluster.node(0), "metered-here");
    String before = admin.get("/metrics").body();

    for (int i = 0; i < 10; i++) {
      local.tell("hello");
      cluster.node(0).lookup(key).<String>call(Ping::new, PATIENCE);
    }
    cluster.node(0).topic(Key.of("unheard", String.class)).publish("hello");

    Map<String, Integer> least =
        Map.of(
            "orrery_messages_total", 10,
            "orrery_calls_total{outcome=\"answered\"}", 10,
            "orrery_dead_letters_total{reason=\"no_holder\"}", 1,
            "orrery_link_sent_bytes_total", 100,
            "orrery_link_received_bytes_total", 100);
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              String after = admin.get("/metrics").body();
              least.forEach(
                  (name, growth) ->
                      assertThat(value(after, name) - value(before, name))
                          .as(name)
                          .isGreaterThanOrEqualTo(growth));
              assertThat(after)
                  .contains(
                      "orrery_backlog ", "orrery_timers_pending ", "orrery_link_resends_total ")
                  .doesNotContain("metered");
            });
  }

  @Test
  void aDrainedNodeIsUnreadyAndHoldsNoLeaseAndItsPortClosesWithIt() {
    Http http;
    try (Cluster lone =
        Cluster.join(
            ConfigFactory.parseString(
                "orrery { node.name = lone, admin.port = 0, admin.token = sesame }"))) {
      http = new Http(AdminPort.open(lone).port());
      Map<String, String> there =
          Map.of("ORRERY_ADMIN_PORT", "" + http.port(), "ORRERY_ADMIN_TOKEN", "sesame");
      lone.entities(
          Key.of("cart", String.class),
          id -> Spec.of(String.class, () -> IDLE),
          Hosting.anywhere().shards(4));
      await()
          .atMost(PATIENCE)
          .until(() -> value(http.get("/metrics").body(), "orrery_leases") == 4);
      assertThat(run(0, there, "shards")).containsPattern("cart +lone +4 +0 1 2 3");
      assertThat(http.get("/readyz").status()).isEqualTo(200);

      assertThat(run(0, there, "drain")).contains("Drained lone");

      assertThat(http.get("/readyz").body()).contains("leaving");
      assertThat(http.get("/livez").status()).isEqualTo(200);
      assertThat(run(0, there, "members")).contains("leaving");
      await()
          .atMost(PATIENCE)
          .until(() -> value(http.get("/metrics").body(), "orrery_leases") == 0);
    }
    assertThatThrownBy(() -> http.get("/livez")).hasMessageContaining("refused");
  }

  private static Handle<String> spawn(Node node, String name) {
    return node.spawn(Spec.of(String.class, () -> IDLE).named(Key.of(name, String.class)));
  }

  private static double value(String metrics, String name) {
    String line =
        metrics.lines().filter(each -> each.startsWith(name + " ")).findFirst().orElseThrow();
    return Double.parseDouble(line.substring(name.length()));
  }

  private static String ctl(String... args) {
    return run(
        0, Map.of("ORRERY_ADMIN_PORT", "" + admin.port(), "ORRERY_ADMIN_TOKEN", Ports.TOKEN), args);
  }

  private static String run(int status, Map<String, String> variables, String... args) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int actual = CtlCommand.commandLine(variables).setOut(out).setErr(out).execute(args);
    assertThat(actual).as(text.toString()).isEqualTo(status);
    return text.toString();
  }
}
