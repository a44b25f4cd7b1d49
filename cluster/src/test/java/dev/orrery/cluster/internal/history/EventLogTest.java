package dev.orrery.cluster.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.cluster.internal.history.Event.Kind;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class EventLogTest {
  private Instant now = Instant.EPOCH;
  private final EventLog log = new EventLog(((InstantSource) () -> now).withZone(ZoneOffset.UTC));

  @Test
  void aStormOfOneKindIsBoundedAndPushesOutNoOther() {
    log.add(Kind.DOWN, "n2", "it was silent");
    for (int i = 0; i < 1000; i++) {
      log.add(Kind.RESTARTED, "cart/" + i, "x".repeat(5000));
    }

    assertThat(log.recent())
        .hasSize(EventLog.KEPT_PER_KIND + 1)
        .allMatch(event -> event.cause().length() <= EventLog.MAX_TEXT + 3)
        .extracting(Event::subject)
        .contains("n2", "cart/999")
        .doesNotContain("cart/0");
  }

  @Test
  void quickRepeatsAreCountedButEachChangeOfAMemberIsListed() {
    for (int seconds : new int[] {0, 5, 9, 30}) {
      now = Instant.ofEpochSecond(seconds);
      log.add(Kind.SUSPENDED, "cart", "no majority");
      log.add(Kind.DOWN, "n2", "it was silent");
    }

    assertThat(log.recent()).filteredOn(event -> event.kind() == Kind.DOWN).hasSize(4);
    assertThat(log.recent())
        .filteredOn(event -> event.kind() == Kind.SUSPENDED)
        .extracting(Event::count)
        .containsExactly(1L, 3L);
  }
}
