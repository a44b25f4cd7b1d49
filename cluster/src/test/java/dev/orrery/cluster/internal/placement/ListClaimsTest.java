package dev.orrery.cluster.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Vote;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ListClaimsTest {
  private static final long LEASE = 8000;
  private static final Unit UNIT = new Unit(new Layout("auditor", 0), 0);

  private long now;
  private final Map<Unit, TimedLease> won = new HashMap<>();
  private final ListClaims claims =
      new ListClaims(new Terms(List.of("a", "b", "c"), LEASE), () -> now, new Random(1), won::put);

  private Ask stand() {
    claims.standFor(List.of(UNIT));
    return claims.nextAsk(3).orElseThrow();
  }

  private void grant(Ask ask, int... seats) {
    for (int seat : seats) {
      claims.count(seat, new Vote(ask.round(), ask.units()));
    }
  }

  @Test
  void aLeaseRunsFromTheAskAndNotFromTheAnswer() {
    Ask ask = stand();
    now = 1500;
    grant(ask, 0, 2);
    assertThat(won.get(UNIT).nanosLeft()).isEqualTo(LEASE - 1500);
  }

  @Test
  void aRepeatedVoteCountsOnce() {
    grant(stand(), 1, 1);
    assertThat(won).isEmpty();
  }

  @Test
  void votesOfDifferentRoundsDoNotAddUp() {
    grant(stand(), 0, 1);
    now = LEASE / 4;
    grant(claims.nextAsk(3).orElseThrow(), 0);
    now = LEASE / 2;
    grant(claims.nextAsk(3).orElseThrow(), 1);
    now = LEASE;
    assertThat(won.get(UNIT).isValid()).isFalse();
  }

  @Test
  void aLapsedLeaseIsNotRevivedByLateVotes() {
    grant(stand(), 0, 1);
    now = LEASE / 2;
    Ask renewal = claims.nextAsk(3).orElseThrow();
    now = LEASE;
    grant(renewal, 0, 1);
    assertThat(won.get(UNIT).isValid()).isFalse();
  }

  @Test
  void votesForAReleasedClaimDoNotCountForTheNext() {
    Ask before = stand();
    claims.release(UNIT);
    assertThat(claims.nextAsk(3).orElseThrow().units()).isEmpty();
    stand();
    grant(before, 0, 1, 2);
    assertThat(won).isEmpty();
  }

  @Test
  void aCandidateThatMissesReleasesAndWaits() {
    Ask ask = stand();
    grant(ask, 0);
    claims.count(1, new Vote(ask.round(), List.of()));
    claims.count(2, new Vote(ask.round(), List.of()));
    assertThat(stand().units()).isEmpty();
    now = LEASE / 8;
    assertThat(stand().units()).containsExactly(UNIT);
  }

  @Test
  void aCandidateThatHearsNothingReleases() {
    stand();
    now = LEASE / 4;
    assertThat(claims.nextAsk(3).orElseThrow().units()).isEmpty();
  }
}
