package dev.orrery.drills.compat;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.compat.app.DiaryNode;
import dev.orrery.drills.compat.app.Entry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The last release and this checkout take turns on one journal. Each must find all that the other
 * left: the same events at the same offsets, the states, and the reminders.
 */
class JournalDrill {
  /** Recovered from its events alone at first, and later from a snapshot and those after it. */
  private static final String SHORT = "short";

  /** Its events are deleted up to its snapshot, as the manual allows, so that has to be read. */
  private static final String PRUNED = "pruned/é😀";

  private static final String REMINDED = "reminded";

  private final Map<String, List<Entry>> written = new LinkedHashMap<>();
  private String events = "[]";
  private int turns;

  @Test
  void inSqlite() throws SQLException {
    try (Lab lab = Lab.loopback("compat-sqlite");
        Database database = Database.sqlite(lab.directory())) {
      takeTurns(lab, database);
    }
  }

  @Test
  void inPostgres() throws SQLException {
    try (Database database = Database.postgres();
        Lab lab = Lab.loopback("compat-postgres")) {
      takeTurns(lab, database);
    }
  }

  private void takeTurns(Lab lab, Database database) throws SQLException {
    Launch diaries =
        Launch.of(DiaryNode.class)
            .jvm("-Dstdout.encoding=UTF-8")
            .settings("orrery { node.call-timeout = 60s, durable.timeout = 60s }");
    NodeProcess then = lab.start("release", diaries.onRelease());
    NodeProcess now = lab.start("checkout", diaries.upgraded());

    for (NodeProcess node : List.of(then, now, then, now)) {
      node.awaitReady().ask("open " + database.url());
      findsWhatWasLeft(node);
      write(node, SHORT, 7);
      write(node, PRUNED, 13);
      pruneAndList(node, database);
      node.ask("close");
      leaveReminders(node, database);
    }

    assertThat(database.update("DELETE FROM orrery_reminders WHERE name LIKE 'next-year-%'"))
        .as("reminders that are not due yet")
        .isEqualTo(turns);
  }

  private void findsWhatWasLeft(NodeProcess node) {
    assertThat(node.ask("events")).as("the events in %s", node).isEqualTo(events);
    written.keySet().forEach(id -> assertState(node, id));
    if (turns > 0) {
      entries(REMINDED).add(new Entry.Reminded("due-" + turns));
      node.ask("deliver-reminders");
      await().atMost(PATIENCE).untilAsserted(() -> assertState(node, REMINDED));
    }
  }

  private void write(NodeProcess node, String id, int count) {
    List<Entry> entries = entries(id);
    for (int i = 0; i < count; i++) {
      entries.add(Entry.numbered(entries.size() + 1));
      assertThat(node.ask("write " + id)).isEqualTo("" + entries.size());
    }
  }

  private void pruneAndList(NodeProcess node, Database database) throws SQLException {
    int deleted =
        database.update(
            """
            DELETE FROM orrery_events WHERE id LIKE 'pruned%' AND sequence <=
              (SELECT sequence FROM orrery_snapshots WHERE id LIKE 'pruned%')""");
    assertThat(deleted).as("events under the snapshot that %s took", node).isPositive();
    events = node.ask("events");
    assertThat(events).contains(entries(SHORT).stream().map(Entry::toString).toList());
  }

  /**
   * In a run that loses them all, so that the one that is due must come again in the other version.
   */
  private void leaveReminders(NodeProcess node, Database database) {
    turns++;
    node.ask("open " + database.url());
    node.ask("lose-reminders");
    node.ask("remind " + REMINDED + " due-" + turns + " PT0S");
    node.ask("remind " + REMINDED + " next-year-" + turns + " P365D");
    node.ask("close");
  }

  private void assertState(NodeProcess node, String id) {
    assertThat(node.ask("read " + id)).as("%s in %s", id, node).isEqualTo(entries(id).toString());
  }

  private List<Entry> entries(String id) {
    return written.computeIfAbsent(id, unused -> new ArrayList<>());
  }
}
