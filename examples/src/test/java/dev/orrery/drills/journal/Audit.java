package dev.orrery.drills.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.durable.Journal;
import dev.orrery.durable.StoredEvent;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What must be true of the {@link Books} once all faults have healed. */
record Audit(Journal journal) {
  private static final List<String> TABLES =
      List.of(
          "orrery_streams",
          "orrery_events",
          "orrery_snapshots",
          "orrery_reminders",
          "orrery_messages",
          "orrery_erasures",
          "orrery_projections",
          "orrery_ageing",
          "account_rows",
          "customer_rows");

  static String secretOf(String customer) {
    return "secret(" + customer + ")";
  }

  static String payment(String from, long number, long amount) {
    return from + "#" + number + "=" + amount;
  }

  /** Whether no message waits, and no projection has anything left to do. */
  boolean isAtRest() {
    return rows("""
            SELECT id FROM orrery_messages UNION ALL SELECT name FROM orrery_projections p WHERE must_reset
              OR EXISTS (SELECT 1 FROM orrery_events e WHERE e.type = p.type AND e.journal_offset > p.journal_offset)
              OR EXISTS (SELECT 1 FROM orrery_erasures e WHERE e.type = p.type AND e.journal_offset > p.journal_offset)""")
        .isEmpty();
  }

  /** Returns how many payments there were. */
  int check(Collection<String> promises) {
    Map<String, Long> balances = new TreeMap<>();
    Map<String, List<String>> sent = new TreeMap<>();
    Map<String, List<String>> received = new TreeMap<>();
    for (StoredEvent<Books.Event> stored : journal.read(Books.ACCOUNT, 0, 100_000)) {
      balances.merge(stored.id(), Books.change(stored.event()), Long::sum);
      if (stored.event() instanceof Books.Paid(String to, long amount)) {
        sent.computeIfAbsent(stored.id() + ">" + to, pair -> new ArrayList<>())
            .add(payment(stored.id(), stored.sequence(), amount));
      } else if (stored.event() instanceof Books.Credited(String from, long number, long amount)) {
        received
            .computeIfAbsent(from + ">" + stored.id(), pair -> new ArrayList<>())
            .add(payment(from, number, amount));
      }
    }
    assertThat(received).as("each pair's messages, once and in order").isEqualTo(sent);
    assertThat(balances.values().stream().mapToLong(Long::longValue).sum())
        .as("the total")
        .isZero();
    assertThat(rows("SELECT id, balance FROM account_rows ORDER BY id"))
        .as("the read model")
        .isEqualTo(balances.entrySet().stream().map(e -> e.getKey() + " " + e.getValue()).toList());

    List<String> erased = rows("SELECT id FROM orrery_erasures");
    String everything =
        TABLES.stream()
            .flatMap(table -> rows("SELECT * FROM " + table).stream())
            .toList()
            .toString();
    assertThat(erased).as("erased ids").isNotEmpty().doesNotHaveDuplicates();
    assertThat(erased)
        .as("erased, yet in a table")
        .noneMatch(id -> everything.contains(secretOf(id)));

    List<String> kept = new ArrayList<>(erased.stream().map(id -> "erased:" + id).toList());
    sent.values().forEach(kept::addAll);
    assertThat(new HashSet<>(kept)).as("what was acknowledged").containsAll(promises);
    return kept.size() - erased.size();
  }

  private List<String> rows(String sql) {
    return journal.query(
        connection -> {
          try (Statement statement = connection.createStatement();
              ResultSet result = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
              List<String> row = new ArrayList<>();
              for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getString(column));
              }
              rows.add(String.join(" ", row));
            }
            return rows;
          }
        });
  }
}
