package dev.orrery.cluster.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.internal.address.NodeId;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListVoterTest {
  private static final NodeId A = new NodeId("a", 1);
  private static final NodeId B = new NodeId("b", 2);
  private static final Unit FIRST = new Unit(new Layout("carts", 8), 0);
  private static final Unit SECOND = new Unit(new Layout("carts", 8), 1);

  private final ListVoter voter = new ListVoter(new Terms(List.of("a"), 1000));

  private List<Unit> granted(NodeId process, long round, long now, Unit... units) {
    return voter.vote(process, new Ask(round, List.of(units)), now).orElseThrow().granted();
  }

  @Test
  void aGrantOutlastsTheLeaseByATenth() {
    assertThat(granted(A, 1, 0, FIRST)).containsExactly(FIRST);
    assertThat(granted(B, 1, 1099, FIRST, SECOND)).containsExactly(SECOND);
    assertThat(granted(B, 2, 1100, FIRST, SECOND)).containsExactly(FIRST, SECOND);
  }

  @Test
  void eachRoundRenewsAGrant() {
    granted(A, 1, 0, FIRST);
    assertThat(granted(A, 2, 1000, FIRST)).containsExactly(FIRST);
    assertThat(granted(B, 1, 2000, FIRST)).isEmpty();
  }

  @Test
  void aUnitLeftOutOfANewerRoundIsFree() {
    granted(A, 1, 0, FIRST, SECOND);
    granted(A, 2, 1, SECOND);
    assertThat(granted(B, 1, 2, FIRST, SECOND)).containsExactly(FIRST);
  }

  @Test
  void anOvertakenReleaseFreesNothing() {
    granted(A, 3, 0, FIRST);
    assertThat(voter.vote(A, new Ask(2, List.of()), 1)).isEmpty();
    assertThat(granted(B, 1, 2, FIRST)).isEmpty();
  }

  @Test
  void aRestartedProcessDoesNotInheritGrants() {
    granted(A, 1, 0, FIRST);
    assertThat(granted(new NodeId("a", 99), 5, 1, FIRST)).isEmpty();
  }

  @Test
  void aTypeIsNeverGrantedUnderTwoShardCounts() {
    Unit recut = new Unit(new Layout("carts", 16), 9);
    Unit singleton = new Unit(new Layout("carts", 0), 0);
    granted(A, 1, 0, FIRST);
    assertThat(granted(B, 1, 1, recut, singleton)).containsExactly(singleton);
    granted(A, 2, 2);
    assertThat(granted(B, 2, 3, recut)).containsExactly(recut);
  }

  @Test
  void theClockMayWrap() {
    granted(A, 1, Long.MAX_VALUE - 10, FIRST);
    assertThat(granted(B, 1, Long.MAX_VALUE, FIRST)).isEmpty();
    assertThat(granted(B, 2, Long.MIN_VALUE + 1100, FIRST)).containsExactly(FIRST);
  }
}
