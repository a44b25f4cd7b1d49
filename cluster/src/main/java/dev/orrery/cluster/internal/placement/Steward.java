package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.arbiter.Charter.Seat;
import dev.orrery.cluster.internal.placement.Message.Receipt;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works out what the charter should say next. Every node has a steward, and any may write: the
 * arbiter lets one through for each version. Each waits its turn only to spare the arbiter, and so
 * that what happens together makes one change.
 *
 * <p>Three waits are for safety. A change ends only when an old majority has vouched that no lease
 * from before it is left. A challenge stands until every permit and grant has run out. And the last
 * voter empties the record only when it has granted nothing that still runs.
 */
final class Steward {
  private static final long GATHER_NANOS = 250_000_000;
  private static final long TURN_NANOS = 500_000_000;
  private static final long DOUBT_NANOS = 1_000_000_000;

  /** What this node sees of the cluster. */
  interface Outlook {
    /** Whether that process is heard, and in touch with the arbiter. */
    boolean isInReach(NodeId process);

    /** The members in reach that are not leaving, this node among them unless it is. */
    List<Seat> staying();

    boolean isLeaving();

    /** Whether a member seems paused, or just was, so that leases may be suspended. */
    boolean seesPause();

    /** Whether no lease can rest on this node's grants. */
    boolean hasGrantedNothing();

    /** The longest grant that this node needs. */
    long grantMillis();
  }

  private enum Step {
    FOUND,
    ALLOW,
    PROPOSE,
    COMPLETE,
    GO_BACK,
    CHALLENGE,
    CLEAR,
    REPLACE,
    EMPTY
  }

  private final NodeId self;
  private final Times times;
  private final Outlook outlook;

  /** For each old voter, from when no lease of an earlier epoch rests on it. */
  private final Map<NodeId, Long> clearFrom = new HashMap<>();

  private Charter charter = Charter.NONE;
  private Quorum quorum = new Quorum(charter);
  private long challengeSeenAt;
  private boolean challengeCleared;
  private boolean retired;
  private @Nullable Step due;
  private long dueSince;

  Steward(NodeId self, Times times, Outlook outlook) {
    this.self = self;
    this.times = times;
    this.outlook = outlook;
  }

  void learned(Charter next, Quorum nextQuorum, long now) {
    if (next.epoch() != charter.epoch()) {
      clearFrom.clear();
      challengeCleared = false;
      retired = false;
      due = null;
    } else if (charter.isChallenged() && !next.isChallenged()) {
      challengeCleared = true;
    }
    if (next.challenge() != charter.challenge()) {
      challengeSeenAt = now;
    }
    charter = next;
    quorum = nextQuorum;
  }

  void take(NodeId voter, Receipt receipt, long now) {
    if (receipt.epoch() == charter.epoch() && charter.isJoint() && quorum.seats.contains(voter)) {
      clearFrom.put(voter, now + receipt.outstandingNanos());
    }
  }

  /** The old voters whose receipts a change still waits for. */
  List<NodeId> awaited(long now) {
    return charter.isJoint() && isSeated()
        ? charter.voters().stream().map(Seat::process).filter(it -> !isClear(it, now)).toList()
        : List.of();
  }

  /** Whether this node has tried to empty the record, and so must grant no more in this epoch. */
  boolean isRetired() {
    return retired;
  }

  boolean isSeated() {
    return quorum.seats.contains(self);
  }

  /** The version to write now, if there is one. */
  Optional<Charter> decide(long now) {
    long inReach = quorum.maskOf(outlook::isInReach);
    if (charter.voters().isEmpty()) {
      return outlook.isLeaving() ? rest() : after(0, Step.FOUND, now, this::founded);
    }
    if (isLastToLeave()) {
      retired = true;
      return after(0, Step.EMPTY, now, () -> charter.foundedBy(List.of(), 0, 0));
    }
    if (charter.isJoint() && quorum.hasNext(inReach)) {
      if (quorum.hasVoters(quorum.maskOf(voter -> isClear(voter, now)))) {
        return after(turn() + lull(), Step.COMPLETE, now, () -> settledOn(charter.next()));
      }
    } else if (charter.isJoint() && quorum.hasVoters(inReach)) {
      return after(DOUBT_NANOS + turn(), Step.GO_BACK, now, () -> settledOn(charter.voters()));
    }
    return quorum.isMetBy(inReach) ? withMajority(now) : withoutMajority(now);
  }

  private Optional<Charter> withMajority(long now) {
    if (charter.isChallenged()) {
      return after(0, Step.CLEAR, now, () -> charter.withChallenge(false));
    }
    if (charter.grantMillis() < outlook.grantMillis() || charter.permitMillis() < permitMillis()) {
      return after(
          0, Step.ALLOW, now, () -> charter.allowing(permitMillis(), outlook.grantMillis()));
    }
    if (charter.isJoint() || !isSeated()) {
      return rest();
    }
    List<Seat> wanted = choose(charter.voters());
    return wanted.equals(charter.voters())
        ? rest()
        : after(
            GATHER_NANOS + turn() + lull(),
            Step.PROPOSE,
            now,
            () -> charter.withVoters(charter.voters(), wanted));
  }

  private Optional<Charter> withoutMajority(long now) {
    if (outlook.isLeaving()) {
      return rest();
    }
    if (!charter.isChallenged()) {
      long doubt = challengeCleared ? times.silenceNanos() : DOUBT_NANOS;
      return after(doubt, Step.CHALLENGE, now, () -> charter.withChallenge(true));
    }
    return challengeNanosLeft(now) > 0 ? rest() : after(0, Step.REPLACE, now, this::founded);
  }

  /** The tenth is for the clocks' rates. */
  private long challengeNanosLeft(long now) {
    long nanos = TimeUnit.MILLISECONDS.toNanos(charter.permitMillis() + charter.grantMillis());
    return challengeSeenAt + nanos + nanos / 10 - now;
  }

  private boolean isLastToLeave() {
    return retired
        || (outlook.isLeaving()
            && quorum.seats.equals(List.of(self))
            && outlook.staying().isEmpty()
            && outlook.hasGrantedNothing());
  }

  private boolean isClear(NodeId voter, long now) {
    Long from = clearFrom.get(voter);
    return from != null && now - from >= 0;
  }

  private Charter founded() {
    return charter.foundedBy(choose(List.of()), permitMillis(), outlook.grantMillis());
  }

  private Charter settledOn(List<Seat> voters) {
    return charter.withVoters(voters, List.of());
  }

  /** Those in office stay if they can, so that a change keeps as many voters as possible. */
  private List<Seat> choose(List<Seat> inOffice) {
    List<Seat> staying = outlook.staying();
    if (staying.isEmpty()) {
      return inOffice.stream().filter(it -> outlook.isInReach(it.process())).limit(1).toList();
    }
    int size = Charter.votersAmong(staying.size());
    List<Seat> chosen = new ArrayList<>(inOffice);
    chosen.retainAll(staying);
    staying.stream()
        .filter(seat -> !inOffice.contains(seat))
        .sorted(
            Comparator.comparing((Seat seat) -> !seat.process().equals(self))
                .thenComparingLong(seat -> seat.process().incarnation()))
        .forEach(chosen::add);
    return List.copyOf(chosen.subList(0, size));
  }

  /** The first voter in reach goes first, and a node that is no voter last. */
  private long turn() {
    return TURN_NANOS
        * quorum.seats.stream()
            .takeWhile(it -> !it.equals(self))
            .filter(outlook::isInReach)
            .count();
  }

  /** A new epoch ends every suspended lease, so a change gives those the time to resume. */
  private long lull() {
    return outlook.seesPause() ? times.silenceNanos() : 0;
  }

  private long permitMillis() {
    return Math.ceilDiv(times.permitNanos(), 1_000_000);
  }

  private Optional<Charter> after(long nanos, Step step, long now, Supplier<Charter> next) {
    if (due != step) {
      due = step;
      dueSince = now;
    }
    return now - dueSince >= nanos ? Optional.of(next.get()) : Optional.empty();
  }

  /** Nothing is due, so whatever comes next waits its whole time. */
  Optional<Charter> rest() {
    due = null;
    return Optional.empty();
  }
}
