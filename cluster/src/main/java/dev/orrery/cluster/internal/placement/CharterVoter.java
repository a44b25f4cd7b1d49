package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Message.Refusal;
import dev.orrery.cluster.internal.placement.Message.Renewal;
import dev.orrery.cluster.internal.placement.Message.Verdict;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A voter under a charter. It grants each unit to one process at a time, and never below the
 * highest ballot that it has granted. Only a release or the clock frees a unit. Its maps are never
 * walked in an order that matters.
 *
 * <p>A process has an account, which its grants point to, so a renewal only notes the time there.
 * It thus promises that the account still has all that it was granted. When that stops being true
 * the account is closed: its grants run out, and the process bids for them again in a new one.
 */
final class CharterVoter {
  private static final long SWEEP_NANOS = 1_000_000_000;

  private static final class Account {
    final NodeId process;
    final long id;
    long round;
    long heardAt;
    long quickUntil;
    long slowUntil;

    Account(NodeId process, long id, long now) {
      this.process = process;
      this.id = id;
      this.heardAt = now;
      this.quickUntil = now;
      this.slowUntil = now;
    }
  }

  /** The highest ballot granted for a unit. It is remembered after its release or its expiry. */
  private record Grant(Account account, long ballot, boolean quick, boolean released) {
    long nanosLeft(long now) {
      return released ? 0 : Math.max(0, (quick ? account.quickUntil : account.slowUntil) - now);
    }
  }

  /** A singleton, or a type under one number of shards. */
  private static final class Grants {
    final Layout layout;
    final Map<Integer, Grant> byShard = new HashMap<>();

    /** The highest ballot granted under an earlier number of shards. */
    final long floor;

    Grants(Layout layout, long floor) {
      this.layout = layout;
      this.floor = floor;
    }
  }

  private record Name(String name, boolean singleton) {
    Name(Layout layout) {
      this(layout.name(), layout.isSingleton());
    }
  }

  private final long silenceNanos;
  private final Predicate<NodeId> mayBePaused;
  private final Map<NodeId, Account> open = new HashMap<>();
  private final Map<Name, Grants> granted = new HashMap<>();

  /** Until when each process may have a lease from an earlier epoch. */
  private final Map<NodeId, Long> earlier = new HashMap<>();

  private long lastAccount;
  private long sweptAt;

  /** A process that may only be paused keeps its units from rivals until it has been silent. */
  CharterVoter(long silenceNanos, Predicate<NodeId> mayBePaused, long now) {
    this.silenceNanos = silenceNanos;
    this.mayBePaused = mayBePaused;
    this.sweptAt = now;
  }

  /** Begins a later epoch. Its ballots are all higher, so only running grants still matter. */
  void enterEpoch(long now) {
    open.clear();
    earlier.values().removeIf(until -> now - until >= 0);
    for (Grants grants : granted.values()) {
      grants.byShard.values().removeIf(grant -> grant.nanosLeft(now) == 0);
      for (Grant grant : grants.byShard.values()) {
        earlier.merge(
            grant.account.process, now + grant.nanosLeft(now), (a, b) -> a - b > 0 ? a : b);
      }
    }
    granted.values().removeIf(grants -> grants.byShard.isEmpty());
  }

  /** For how long a lease from an earlier epoch may still rest on this voter. */
  long outstandingNanos(long now) {
    return earlier.values().stream().mapToLong(until -> until - now).reduce(0, Math::max);
  }

  /** Whether no lease at all can rest on this voter. */
  boolean isIdle(long now) {
    return granted.values().stream().allMatch(grants -> isIdle(grants, now));
  }

  /** The process has asked in vain, so it is alive, and gets the chance to resume first. */
  void heard(NodeId process, long now) {
    Account account = open.get(process);
    if (account != null) {
      account.heardAt = now;
    }
  }

  /**
   * Answers a renewal of this voter's epoch, unless a newer one has overtaken it.
   *
   * @param version of this voter's charter
   */
  Optional<Verdict> vote(NodeId process, Renewal renewal, long version, long now) {
    sweep(now);
    Account account = open.computeIfAbsent(process, p -> new Account(p, ++lastAccount, now));
    if (account.id != renewal.account()) {
      return Optional.of(new Verdict(renewal.round(), version, account.id, List.of()));
    }
    if (renewal.round() <= account.round) {
      return Optional.empty();
    }
    account.round = renewal.round();
    account.heardAt = now;
    account.quickUntil = now + renewal.quickGrantNanos();
    account.slowUntil = now + renewal.slowGrantNanos();
    if (renewal.settled()) {
      earlier.remove(process);
    }
    List<Refusal> refusals = new ArrayList<>();
    for (int i = 0; i < renewal.bids().size(); i++) {
      Bid bid = renewal.bids().get(i);
      if (bid.isRelease()) {
        release(process, bid.unit());
      } else {
        Grants grants = grantsOf(bid.unit().layout(), now);
        long outbidBy = grants == null ? 0 : outbidBy(grants, process, bid);
        if (grants == null || outbidBy != 0 || !grant(grants, account, bid, now)) {
          refusals.add(new Refusal(i, outbidBy));
        }
      }
    }
    return Optional.of(new Verdict(renewal.round(), version, account.id, refusals));
  }

  private static long outbidBy(Grants grants, NodeId process, Bid bid) {
    Grant last = grants.byShard.get(bid.unit().shard());
    long highest = last == null ? grants.floor : last.ballot;
    boolean own = last != null && last.account.process.equals(process);
    return bid.ballot() > highest || (own && bid.ballot() == highest) ? 0 : highest;
  }

  private boolean grant(Grants grants, Account account, Bid bid, long now) {
    Grant last = grants.byShard.get(bid.unit().shard());
    if (last != null && !last.released && !last.account.process.equals(account.process)) {
      boolean patient =
          now - last.account.heardAt < silenceNanos && mayBePaused.test(last.account.process);
      if (last.nanosLeft(now) > 0 || patient) {
        return false;
      }
      close(last.account);
    }
    grants.byShard.put(bid.unit().shard(), new Grant(account, bid.ballot(), bid.quick(), false));
    return true;
  }

  private void release(NodeId process, Unit unit) {
    Grants grants = granted.get(new Name(unit.layout()));
    Grant last = grants == null ? null : grants.byShard.get(unit.shard());
    if (grants != null && last != null && last.account.process.equals(process)) {
      grants.byShard.put(unit.shard(), new Grant(last.account, last.ballot, last.quick, true));
    }
  }

  /**
   * Null while the type is granted under another number of shards: hosts that cannot see each other
   * do not know that they cut it differently.
   */
  private @Nullable Grants grantsOf(Layout layout, long now) {
    Grants grants = granted.computeIfAbsent(new Name(layout), first -> new Grants(layout, 0));
    if (grants.layout.equals(layout)) {
      return grants;
    }
    if (!isIdle(grants, now)) {
      return null;
    }
    long floor = grants.floor;
    for (Grant grant : grants.byShard.values()) {
      floor = Math.max(floor, grant.ballot);
      close(grant.account);
    }
    Grants recut = new Grants(layout, floor);
    granted.put(new Name(layout), recut);
    return recut;
  }

  private static boolean isIdle(Grants grants, long now) {
    return grants.byShard.values().stream().allMatch(grant -> grant.nanosLeft(now) == 0);
  }

  private void close(Account account) {
    open.remove(account.process, account);
  }

  private void sweep(long now) {
    if (now - sweptAt >= SWEEP_NANOS) {
      sweptAt = now;
      open.values().removeIf(account -> now - account.slowUntil >= silenceNanos);
    }
  }
}
