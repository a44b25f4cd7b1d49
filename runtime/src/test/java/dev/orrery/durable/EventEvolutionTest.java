package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static dev.orrery.durable.Tally.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.WireName;
import dev.orrery.durable.Tally.Added;
import dev.orrery.durable.Tally.Event;
import dev.orrery.durable.Tally.Sum;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EventEvolutionTest extends OnEachDatabase {
  @WireName("AddedDozens")
  record Legacy(int dozens) {}

  @WireName("Added")
  record Clash() {}

  record Vague(Object anything) {}

  record WithHandle(Handle<String> handle) {}

  private void replaceSecondEvent(String name, String payload) throws Exception {
    database.execute(
        "UPDATE orrery_events SET name = '%s', payload = '%s' WHERE sequence = 2"
            .formatted(name, payload));
  }

  @Test
  void anOldEventIsUpcastForRecoveryAndForReaders() throws Exception {
    Journal journal = open();
    spawn(journal, "a").call(add(1, 0));
    replaceSecondEvent("AddedDozens", "{\"dozens\":2}");
    var type = Tally.TYPE.upcast(Legacy.class, old -> new Added(12L * old.dozens()));
    assertThat(node.spawn(journal.spec(type, "a", Tally.Service::new)).call(total())).isEqualTo(25);
    assertThat(journal.read(type, 0, 10).getLast().event()).isEqualTo(new Added(24));
  }

  @Test
  void anUnreadableEventStopsItsServiceAndIsNeverSkipped() throws Exception {
    Journal journal = open();
    spawn(journal, "a").call(add(1, 2, 3));
    Map<String, String> causes =
        Map.of(
            "{}", "the field is missing",
            "{\"amount\":2,\"currency\":\"EUR\"}", "'currency' is unknown",
            "{\"amount\":\"2\"}", "expected a whole number",
            "{\"amount\":2.5}", "expected a whole number",
            "{\"amount\":null}", "null does not fit",
            "{\"amount\":2} 3", "more follows",
            "{\"amount\":2", "cut short");
    for (var broken : causes.entrySet()) {
      replaceSecondEvent("Added", broken.getKey());
      assertThatThrownBy(() -> journal.read(Tally.TYPE, 0, 10))
          .hasMessageContainingAll("Event 2 of tally 'a'", broken.getValue());
    }
    replaceSecondEvent("Gone", "{}");
    assertStopsAt(journal, "Event 2 of tally 'a' cannot be read as 'Gone'");
    replaceSecondEvent("Added", "{\"amount\":" + Long.MAX_VALUE + "}");
    assertStopsAt(journal, "Event 2 of tally 'a' cannot be applied");
    database.execute("DELETE FROM orrery_events WHERE sequence = 2");
    assertStopsAt(journal, "Event 2 of tally 'a' is missing");
  }

  private void assertStopsAt(Journal journal, String cause) {
    Handle<Tally> tally = spawn(journal, "a");
    assertThatThrownBy(() -> tally.call(total())).hasMessageContaining(cause);
    assertThat(node.watch(tally).next().reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void typesThatCannotBeStoredAreRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Tally.TYPE.upcast(Clash.class, old -> new Added(0)))
        .withMessageContaining("both stored as 'Added'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DurableType.of(Tally.KEY, Vague.class, Sum.class))
        .withMessageContaining("anything");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DurableType.of(Tally.KEY, Event.class, WithHandle.class))
        .withMessageContaining("handle or reply cannot be stored");
  }
}
