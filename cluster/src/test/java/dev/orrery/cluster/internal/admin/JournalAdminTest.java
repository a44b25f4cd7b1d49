package dev.orrery.cluster.internal.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.cluster.SharedCluster;
import dev.orrery.cluster.TestCluster;
import dev.orrery.cluster.internal.ctl.CtlCommand;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.internal.node.LocalNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of a journal and does to it, through the admin port. */
@ExtendWith(SharedCluster.class)
class JournalAdminTest {
  private static final DurableType<String, Wrote, Integer> DIARY =
      DurableType.withoutSnapshots(Key.of("admin-diary", String.class), Wrote.class);

  record Wrote(String text) {}

  static final class Diary implements DurableService<String, Wrote, Integer> {
    @Override
    public Integer initial() {
      return 0;
    }

    @Override
    public Integer apply(Integer count, Wrote event) {
      return count + 1;
    }

    @Override
    public void receive(DurableContext<String, Wrote, Integer> context, String text) {
      if (text.equals("poison")) {
        throw new IllegalStateException("it is poison");
      }
      context.commit(c -> c.event(new Wrote(text)).tell(DIARY, "bob", "poison"));
    }
  }

  private Http admin;

  @Test
  void eventsProjectionsAndParkedMessages(TestCluster cluster, @TempDir Path folder) {
    Map<String, Object> settings =
        Map.of("url", "jdbc:sqlite:" + folder.resolve("journal.db"), "messages.attempts", 1);
    Node node = cluster.node(0);
    Ports ports = new Ports();
    try (Journal journal =
        Journal.open(ConfigFactory.parseMap(settings).atPath("orrery.durable"))) {
      admin = ports.open(cluster.get(0));
      var diaries =
          journal.entities(
              node.host(),
              DIARY,
              Diary::new,
              Hosting.anywhere().shards(1).passivation(Duration.ofSeconds(1)));
      var mail =
          node.spawn(
              journal.subscription(
                  "mail",
                  DIARY,
                  stored -> {
                    throw new IllegalStateException("no stamps");
                  }));
      diaries.get("ada").tell("dear diary");

      awaitCtl("mail +admin-diary +failing +0 +1 .*no stamps", "projections");
      awaitCtl("2 .* admin-diary/ada +admin-diary/bob +1 .*it is poison", "parked");
      awaitCtl("(?s)no stamps.*1 durable message", "health");
      assertThat(ctl(0, "events", "admin-diary", "ada"))
          .containsPattern("1 .* Wrote +.*dear diary");
      assertThat(admin.get("/api/events?type=admin-diary&id=ada").status()).isEqualTo(401);
      assertThat(ctl(1, "events", "admin-diary", "nobody")).contains("nothing of");
      // The types come from a census, which may be older than the journal's services.
      await()
          .atMost(TestCluster.PATIENCE)
          .until(
              () -> admin.get("/metrics").body(),
              metrics -> metrics.contains("orrery_type_services{type=\"(orrery)\"}"));
      assertThat(admin.get("/metrics").body())
          .contains(
              "orrery_journal_up 1",
              "orrery_parked_messages 1",
              "orrery_journal_commit_seconds_count 1",
              "orrery_journal_failures_total{kind=\"message\"} 1",
              "orrery_projection_lag{projection=\"mail\"} 1",
              "orrery_type_services{type=\"(orrery)\"}")
          .doesNotContain("Doorbell", "Sweeper");

      assertThat(admin.send("POST", "/api/projection?name=mail&action=skip").status())
          .isEqualTo(401);
      assertThat(ctl(1, "projection", "rebuild", "mail")).contains("Pause it");
      assertThat(ctl(1, "projection", "pause", "nothing")).contains("No projection");
      assertThat(ctl(0, "projection", "skip", "mail")).containsPattern("running +1 +0");
      assertThat(ctl(0, "projection", "pause", "mail")).contains("paused");
      assertThat(ctl(0, "projection", "rebuild", "mail")).containsPattern("paused +0 +1");
      JournalReports reports =
          new JournalReports((LocalNode) node, ((ClusterNode) cluster.get(0)).events());
      long later = System.currentTimeMillis() + 2 * Diagnosis.LATELY.toMillis();
      await()
          .atMost(TestCluster.PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(reports.problems(later))
                      .extracting(Problem::text)
                      .contains("The projection mail is paused, and over a minute behind."));
      assertThat(ctl(0, "unpark", "discard", "2")).contains("admin-diary/bob");
      assertThat(ctl(1, "unpark", "retry", "2")).contains("No parked message");
      assertThat(ctl(0, "parked")).contains("No parked messages");
      assertThat(ctl(0, "history", "--kinds", "operator"))
          .containsPattern("the projection mail .*'skip'")
          .containsPattern("the parked message 2 to .*bob.*'discard'");
      node.stop(mail).toCompletableFuture().join();
    } finally {
      ports.close();
    }
  }

  private void awaitCtl(String pattern, String command) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(ctl(0, command)).containsPattern(pattern));
  }

  private String ctl(int status, String... arguments) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    Map<String, String> variables =
        Map.of("ORRERY_ADMIN_PORT", "" + admin.port(), "ORRERY_ADMIN_TOKEN", Ports.TOKEN);
    int actual = CtlCommand.commandLine(variables).setOut(out).setErr(out).execute(arguments);
    assertThat(actual).as(text.toString()).isEqualTo(status);
    return text.toString();
  }
}
