package dev.orrery.cluster.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Message.Refusal;
import dev.orrery.cluster.internal.placement.Message.Renewal;
import dev.orrery.cluster.internal.placement.Message.Verdict;
import dev.orrery.internal.address.NodeId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CharterVoterTest {
  private static final NodeId A = new NodeId("a", 1);
  private static final NodeId B = new NodeId("b", 2);
  private static final Unit FIRST = new Unit(new Layout("carts", 8), 0);
  private static final Unit SECOND = new Unit(new Layout("carts", 8), 1);
  private static final List<Refusal> TAKEN = List.of(new Refusal(0, 0));

  /** The clock wraps during most tests. */
  private long start = Long.MAX_VALUE - 1000;

  private final Set<NodeId> mayBePaused = new HashSet<>();
  private final CharterVoter voter = new CharterVoter(3000, mayBePaused::contains, start);
  private long round;

  private static Bid quick(Unit unit, long ballot) {
    return new Bid(unit, ballot, true);
  }

  private Optional<Verdict> ask(NodeId host, long round, long account, long now, Bid... bids) {
    Renewal renewal = new Renewal(round, 1, 1, account, false, 1800, 8800, List.of(bids));
    return voter.vote(host, renewal, 1, start + now);
  }

  private long account(NodeId host, long now) {
    return ask(host, 0, 0, now).orElseThrow().account();
  }

  private List<Refusal> refusals(NodeId host, long now, Bid... bids) {
    return ask(host, ++round, account(host, now), now, bids).orElseThrow().refusals();
  }

  @Test
  void eachKindOfGrantRunsFromTheLatestRenewal() {
    refusals(A, 0, quick(FIRST, 1), new Bid(SECOND, 1, false));
    refusals(A, 1000);
    assertThat(refusals(B, 2799, quick(FIRST, 2))).isEqualTo(TAKEN);
    assertThat(refusals(B, 2800, quick(FIRST, 2))).isEmpty();
    assertThat(refusals(B, 9799, quick(SECOND, 2))).isEqualTo(TAKEN);
    assertThat(refusals(B, 9800, quick(SECOND, 2))).isEmpty();
  }

  @Test
  void aHolderThatMayBePausedKeepsItsUnitsUntilItHasBeenSilent() {
    mayBePaused.add(A);
    refusals(A, 0, quick(FIRST, 1));
    assertThat(refusals(B, 2999, quick(FIRST, 2))).isEqualTo(TAKEN);
    assertThat(refusals(B, 3000, quick(FIRST, 2))).isEmpty();
  }

  @Test
  void aBallotIsRefusedUnlessItIsAboveAllThatOthersWereGranted() {
    refusals(A, 0, quick(FIRST, 5));
    refusals(A, 1, Bid.release(FIRST));
    assertThat(refusals(B, 2, quick(FIRST, 4))).containsExactly(new Refusal(0, 5));
    assertThat(refusals(B, 2, quick(FIRST, 5))).containsExactly(new Refusal(0, 5));
    assertThat(refusals(B, 2, quick(FIRST, 6))).isEmpty();
  }

  @Test
  void anAccountThatHasLostAUnitRenewsNothing() {
    refusals(A, 0, quick(FIRST, 1), quick(SECOND, 1));
    long before = account(A, 0);
    refusals(B, 2000, quick(FIRST, 2));
    assertThat(ask(A, ++round, before, 2001).orElseThrow().account()).isGreaterThan(before);
    assertThat(refusals(A, 2002, quick(FIRST, 1), quick(SECOND, 1)))
        .containsExactly(new Refusal(0, 2));
  }

  @Test
  void anOvertakenReleaseFreesNothing() {
    long account = account(A, 0);
    ask(A, 3, account, 0, quick(FIRST, 1));
    assertThat(ask(A, 2, account, 1, Bid.release(FIRST))).isEmpty();
    assertThat(refusals(B, 2, quick(FIRST, 2))).isEqualTo(TAKEN);
  }

  @Test
  void onlyItsHolderReleasesAUnit() {
    refusals(A, 0, quick(FIRST, 1));
    refusals(B, 1, Bid.release(FIRST));
    assertThat(refusals(B, 2, quick(FIRST, 2))).isEqualTo(TAKEN);
  }

  @Test
  void aTypeIsNeverGrantedUnderTwoShardCounts() {
    Unit recut = new Unit(new Layout("carts", 16), 9);
    refusals(A, 0, quick(FIRST, 7));
    assertThat(refusals(B, 1, quick(recut, 8))).isEqualTo(TAKEN);
    assertThat(refusals(B, 1, quick(new Unit(new Layout("carts", 0), 0), 1))).isEmpty();
    assertThat(refusals(B, 1800, quick(recut, 7))).containsExactly(new Refusal(0, 7));
    assertThat(refusals(B, 1800, quick(recut, 8))).isEmpty();
    assertThat(refusals(A, 9000, quick(FIRST, 7))).containsExactly(new Refusal(0, 8));
  }

  @Test
  void grantsOutliveTheirEpoch() {
    refusals(A, 0, new Bid(FIRST, 1, false));
    voter.enterEpoch(start + 800);
    assertThat(voter.outstandingNanos(start + 800)).isEqualTo(8000);
    assertThat(refusals(B, 801, quick(FIRST, 1L << 40))).isEqualTo(TAKEN);
    assertThat(voter.isIdle(start + 8799)).isFalse();
    assertThat(voter.isIdle(start + 8800)).isTrue();
  }
}
