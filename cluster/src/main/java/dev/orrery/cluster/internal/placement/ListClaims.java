package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Vote;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A host's side of the vote, with a fixed list: asks for its units in numbered rounds, and turns a
 * majority within one round into a lease. Each round names every unit that is claimed, so a claim's
 * grants are never released while it lasts.
 */
final class ListClaims {
  /** The pause after a miss doubles from T/256 up to T/8. */
  private static final int FIRST_PAUSE_SHIFT = 8;

  private static final int LAST_PAUSE_SHIFT = 3;

  private static final class Claim {
    /** Earlier rounds were for an earlier claim, whose grants may have been released since. */
    final long firstRound;

    final long since;
    @Nullable TimedLease lease;

    Claim(long firstRound, long since) {
      this.firstRound = firstRound;
      this.since = since;
    }
  }

  private static final class Round {
    final long leaseUntil;
    final List<Unit> units;
    final int asked;
    final int[] votes;
    final BitSet answered = new BitSet();

    Round(long leaseUntil, List<Unit> units, int asked) {
      this.leaseUntil = leaseUntil;
      this.units = units;
      this.asked = asked;
      this.votes = new int[units.size()];
    }
  }

  private final Terms terms;
  private final LongSupplier nanoClock;
  private final RandomGenerator random;
  private final BiConsumer<Unit, TimedLease> won;
  private final Map<Unit, Claim> claims = new LinkedHashMap<>();
  private final Map<Long, Round> rounds = new HashMap<>();
  private long nextRound = 1;
  private long renewAt;
  private boolean changed;
  private long retryAt;
  private int pauseShift = FIRST_PAUSE_SHIFT;

  ListClaims(
      Terms terms,
      LongSupplier nanoClock,
      RandomGenerator random,
      BiConsumer<Unit, TimedLease> won) {
    this.terms = terms;
    this.nanoClock = nanoClock;
    this.random = random;
    this.won = won;
    this.renewAt = nanoClock.getAsLong();
    this.retryAt = renewAt;
  }

  /** Stands for those of the units that are not claimed yet, unless it is too soon after a miss. */
  void standFor(Collection<Unit> units) {
    long now = nanoClock.getAsLong();
    if (now - retryAt < 0) {
      return;
    }
    for (Unit unit : units) {
      if (!claims.containsKey(unit)) {
        claims.put(unit, new Claim(nextRound, now));
        changed = true;
      }
    }
  }

  /** Ends the unit's lease here; the next round frees it at the voters. */
  void release(Unit unit) {
    Claim claim = claims.remove(unit);
    if (claim != null) {
      changed = true;
      if (claim.lease != null) {
        claim.lease.end();
      }
    }
  }

  /** Something has changed that may let the next attempt succeed. */
  void retrySoon() {
    pauseShift = FIRST_PAUSE_SHIFT;
    retryAt = nanoClock.getAsLong();
  }

  /** Begins a round if one is due, which the caller sends to that many voters. */
  Optional<Ask> nextAsk(int voters) {
    long now = nanoClock.getAsLong();
    rounds.values().removeIf(round -> now - round.leaseUntil >= 0);
    if (claims
        .values()
        .removeIf(claim -> claim.lease == null && now - claim.since >= terms.roundNanos())) {
      missed();
    }
    // An empty round is repeated too, since the one that released the last unit may have been lost.
    boolean renewalDue = nextRound > 1 && now - renewAt >= 0;
    if (!changed && !renewalDue) {
      return Optional.empty();
    }
    changed = false;
    renewAt = now + terms.roundNanos();
    List<Unit> units = List.copyOf(claims.keySet());
    rounds.put(nextRound, new Round(now + terms.leaseNanos(), units, voters));
    return Optional.of(new Ask(nextRound++, units));
  }

  void count(int seat, Vote vote) {
    Round round = rounds.get(vote.round());
    if (round == null || round.answered.get(seat)) {
      return;
    }
    round.answered.set(seat);
    int outstanding = round.asked - round.answered.cardinality();
    Set<Unit> granted = Set.copyOf(vote.granted());
    boolean missed = false;
    for (int i = 0; i < round.votes.length; i++) {
      Unit unit = round.units.get(i);
      round.votes[i] += granted.contains(unit) ? 1 : 0;
      Claim claim = claims.get(unit);
      if (claim == null || claim.firstRound > vote.round()) {
        continue;
      }
      if (round.votes[i] >= terms.majority()) {
        grant(unit, claim, round.leaseUntil);
      } else if (claim.lease == null && round.votes[i] + outstanding < terms.majority()) {
        claims.remove(unit);
        missed = true;
      }
    }
    if (outstanding <= 0) {
      rounds.remove(vote.round());
    }
    if (missed) {
      missed();
    }
  }

  private void grant(Unit unit, Claim claim, long until) {
    if (claim.lease != null) {
      claim.lease.extendTo(until);
    } else if (nanoClock.getAsLong() - until < 0) {
      claim.lease = new TimedLease(nanoClock, until);
      won.accept(unit, claim.lease);
    }
  }

  /** Two candidates that split the votes release them, and come back at different times. */
  private void missed() {
    changed = true;
    long longest = terms.leaseNanos() >> pauseShift;
    retryAt = nanoClock.getAsLong() + random.nextLong(longest / 2, longest);
    pauseShift = Math.max(LAST_PAUSE_SHIFT, pauseShift - 1);
  }
}
