package dev.orrery.cluster.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.arbiter.Charter.Seat;
import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Message.Refusal;
import dev.orrery.cluster.internal.placement.Message.Renewal;
import dev.orrery.cluster.internal.placement.Message.Verdict;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.service.Lease.State;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CharterClaimsTest {
  private static final long MS = 1_000_000;
  private static final Unit UNIT = new Unit(new Layout("auditor", 0), 0);
  private static final NodeId A = new NodeId("a", 1);
  private static final NodeId B = new NodeId("b", 2);
  private static final NodeId C = new NodeId("c", 3);
  private static final Quorum QUORUM =
      new Quorum(
          Charter.NONE.foundedBy(
              Stream.of(A, B, C).map(id -> new Seat(id, new Endpoint("host", 1))).toList(), 1, 1));

  private final Map<Unit, TimedLease> won = new HashMap<>();
  private final Map<NodeId, Renewal> latest = new HashMap<>();
  private long now;
  private int resumptions;

  private final CharterClaims claims =
      new CharterClaims(
          new Times(1000 * MS, 8000 * MS, 3000 * MS, 15_000 * MS),
          new Clocks(() -> now, () -> now / MS),
          new Random(1),
          QUORUM,
          voter -> true,
          new Leasing.Listener() {
            @Override
            public void won(Unit unit, TimedLease lease) {
              won.put(unit, lease);
            }

            @Override
            public void resumed(Unit unit) {
              resumptions++;
            }

            @Override
            public void lost(Unit unit, String cause) {
              won.get(unit).end();
            }

            @Override
            public void changed() {}
          });

  /** Leaves a bid for each unit unanswered at each voter, in account 1. */
  private void standFor(List<Unit> units) {
    claims.enterEpoch(1, QUORUM);
    claims.standFor(units, unit -> true);
    pass(0);
    grant(A, B, C);
  }

  private void win() {
    standFor(List.of(UNIT));
    grant(A, B, C);
  }

  private void pass(long millis) {
    now += millis * MS;
    claims.renew(1, latest::put);
  }

  private void grant(NodeId... voters) {
    answer(1, List.of(), voters);
  }

  private void answer(long account, List<Refusal> refusals, NodeId... voters) {
    for (NodeId voter : voters) {
      claims.take(voter, new Verdict(latest.get(voter).round(), 1, account, refusals));
    }
    pass(0);
  }

  @Test
  void aLeaseRunsFromTheOldestAskOfItsMajority() {
    standFor(List.of(UNIT));
    now += 150 * MS;
    grant(A, A);
    assertThat(won).isEmpty();
    pass(50);
    grant(B);
    assertThat(won.get(UNIT).nanosLeft()).isEqualTo(800 * MS);
  }

  @Test
  void aRenewalThatChangesNothingNamesNoUnit() {
    win();
    pass(200);
    assertThat(latest.get(A).bids()).isEmpty();
    grant(A, B);
    assertThat(won.get(UNIT).nanosLeft()).isEqualTo(1000 * MS);
  }

  @Test
  void manyUnitsGoInSeveralSignals() {
    List<Unit> units =
        Stream.of("a", "b", "c").flatMap(name -> new Layout(name, 4096).units().stream()).toList();
    standFor(units);
    for (int signals = 0; signals < 3; signals++) {
      assertThat(Wire.write(latest.get(A)).length).isLessThan(65_000);
      grant(A, B);
    }
    assertThat(won).hasSameSizeAs(units);
  }

  @Test
  void aSuspendedLeaseResumesUnderItsBallotUntilItsGraceIsOver() {
    win();
    pass(7999);
    assertThat(won.get(UNIT).state()).isEqualTo(State.SUSPENDED);
    grant(A, B);
    assertThat(won.get(UNIT).state()).isEqualTo(State.VALID);
    assertThat(resumptions).isEqualTo(1);

    pass(8000);
    grant(A, B);
    assertThat(won.get(UNIT).state()).isEqualTo(State.LOST);
  }

  @Test
  void aNewAccountHasGrantedNothing() {
    win();
    pass(2000);
    answer(2, List.of(), A, B);
    answer(2, List.of(new Refusal(0, 0)), A, B);
    assertThat(won.get(UNIT).state()).isEqualTo(State.SUSPENDED);
  }

  @Test
  void aValidLeaseTakesAHigherBallot() {
    win();
    claims.enterEpoch(2, QUORUM);
    pass(0);
    grant(A, B);
    assertThat(latest.get(A).settled()).isFalse();
    grant(A, B);
    assertThat(Ballots.epochOf(won.get(UNIT).ballot())).isEqualTo(2);
    pass(200);
    assertThat(latest.get(A).settled()).isTrue();
  }

  @Test
  void aHigherBallotThatWinsAfterALapseResumesNothing() {
    win();
    claims.enterEpoch(2, QUORUM);
    pass(0);
    grant(A, B);
    pass(4000);
    grant(A, B);
    assertThat(won.get(UNIT).state()).isEqualTo(State.LOST);
  }

  @Test
  void aHigherBallotResumesALeaseOnlyWhileItsGrantsAreSureToRun() {
    win();
    claims.enterEpoch(2, QUORUM);
    pass(0);
    grant(A, B);
    pass(1499);
    assertThat(won.get(UNIT).state()).isEqualTo(State.SUSPENDED);
    grant(A, B);
    assertThat(won.get(UNIT).state()).isEqualTo(State.VALID);
    assertThat(resumptions).isEqualTo(1);

    claims.enterEpoch(3, QUORUM);
    pass(0);
    grant(A, B);
    // A voter whose clock is a tenth faster has just let its grant of 1.8 s go.
    pass(1637);
    grant(A, B);
    assertThat(won.get(UNIT).state()).isEqualTo(State.LOST);
  }

  @Test
  void aSuspendedLeaseIsLostOnlyWhenItsBallotCanFindNoMajority() {
    win();
    long higher = won.get(UNIT).ballot() + 1;
    pass(2000);
    answer(2, List.of(), A, B);
    answer(2, List.of(new Refusal(0, higher)), A);
    assertThat(won.get(UNIT).state()).isEqualTo(State.SUSPENDED);
    answer(2, List.of(new Refusal(0, higher)), B);
    assertThat(won.get(UNIT).state()).isEqualTo(State.LOST);
  }

  @Test
  void votesForAReleasedClaimDoNotCountForTheNext() {
    standFor(List.of(UNIT));
    claims.release(UNIT);
    claims.standFor(List.of(UNIT), unit -> true);
    grant(A, B, C);
    assertThat(won).isEmpty();
  }

  @Test
  void aLateAnswerToOneReleaseDoesNotStandForTheNext() {
    win();
    claims.release(UNIT);
    pass(0);
    long firstRelease = latest.get(A).round();
    claims.standFor(List.of(UNIT), unit -> true);
    pass(200);
    claims.release(UNIT);

    claims.take(A, new Verdict(firstRelease, 1, 1, List.of()));
    pass(200);

    assertThat(latest.get(A).bids()).containsExactly(Bid.release(UNIT));
  }

  @Test
  void aCandidateWithAMinorityGivesItsVotesBack() {
    standFor(List.of(UNIT));
    grant(A);
    pass(600);
    assertThat(latest.get(A).bids()).containsExactly(Bid.release(UNIT));
  }
}
