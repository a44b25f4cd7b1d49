package dev.orrery.cluster.internal.simulation;

import dev.orrery.CallException;
import dev.orrery.durable.JournalException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Lets the seed choose what goes wrong. Each fault ends by itself, and by the end of the chaos. */
public final class Chaos {
  /** Twice the failure timeout, so that about half of the faults end an epoch. */
  public static final Duration LONGEST = Duration.ofSeconds(12);

  private static final Duration RETRY = Duration.ofSeconds(1);
  private static final int RESETS = 200;

  /** What can go wrong. */
  public enum Kind {
    STORM,
    RESETS,
    ONE_WAY,
    BUS_BLOCKED,
    REFUSAL,
    PARTITION,
    FREEZE,
    LINK_STALL,
    CRASH,
    LEAVE,
    FALSE_REMOVAL,
    DATABASE_DOWN,
    DATABASE_SLOW,
    DATABASE_DEAF,
    ARBITER_AWAY,
    ARBITER_SLOW,
    ARBITER_DEAF
  }

  private final Simulation simulation;
  private final Timeline time;
  private final Wires wires;

  /** The members that this has taken down, until they are up again. */
  private final Set<Integer> down = new LinkedHashSet<>();

  private long untilNanos;
  private int spell;

  Chaos(Simulation simulation) {
    this.simulation = simulation;
    this.time = simulation.time();
    this.wires = simulation.wires();
  }

  /**
   * Begins faults of a pace and of kinds that the seed picks. A run with few kinds reaches states
   * that the others would have cut short.
   */
  public void begin(Duration length) {
    Duration gap = Duration.ofSeconds(time.pick(List.of(3, 6, 12)));
    double share = time.pick(List.of(0.5, 1.0));
    List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
    kinds.removeIf(kind -> kind != Kind.CRASH && !time.chance(share));
    begin(length, gap, kinds);
  }

  /** Begins faults of these kinds, at most that far apart, in place of any earlier chaos. */
  public void begin(Duration length, Duration gap, List<Kind> kinds) {
    untilNanos = time.in(length);
    strikeAfter(gap.dividedBy(4), gap, kinds, ++spell);
  }

  /** Makes no more faults. */
  void end() {
    untilNanos = Math.min(untilNanos, time.nowNanos());
  }

  long untilNanos() {
    return untilNanos;
  }

  /** Whether that member is down, or starting, and will come back unasked. */
  boolean willRestart(int index) {
    return down.contains(index);
  }

  /** The test has taken that member into its own hands. Says whether this had it down. */
  public boolean release(int index) {
    return down.remove(index);
  }

  void releaseAll() {
    down.clear();
  }

  private void strikeAfter(Duration longest, Duration gap, List<Kind> kinds, int ownSpell) {
    time.after(
        time.upTo(longest),
        () -> {
          if (spell == ownSpell && time.nowNanos() < untilNanos) {
            strike(kinds);
            strikeAfter(gap, gap, kinds, ownSpell);
          }
        });
  }

  private void strike(List<Kind> kinds) {
    List<SimMember> members =
        simulation.living().stream().filter(member -> !member.isToLeave()).toList();
    List<Kind> possible = kinds.stream().filter(this::isPossible).toList();
    if (!members.isEmpty() && !possible.isEmpty()) {
      Duration left = Duration.ofNanos(untilNanos - time.nowNanos());
      Duration length = Stream.of(time.upTo(LONGEST), left).min(Comparator.naturalOrder()).get();
      simulation.trace().fault(strike(time.pick(possible), time.pick(members), members, length));
    }
  }

  private boolean isPossible(Kind kind) {
    return switch (kind) {
      case DATABASE_DOWN, DATABASE_SLOW, DATABASE_DEAF -> simulation.database().isUsed();
      case ARBITER_AWAY, ARBITER_SLOW, ARBITER_DEAF -> simulation.arbiter().calls() > 0;
      default -> true;
    };
  }

  /** Makes one fault, and describes it. */
  private String strike(Kind kind, SimMember victim, List<SimMember> members, Duration length) {
    List<SimMember> others = members.stream().filter(member -> member != victim).toList();
    String lasting = " for " + length.toMillis() + " ms";
    return switch (kind) {
      case STORM -> {
        wires.storm(length, time.random().nextDouble(0.3), time.upTo(Duration.ofMillis(300)));
        yield "the network delays, drops and repeats frames" + lasting;
      }
      case RESETS -> {
        for (int i = 0; i < RESETS; i++) {
          time.after(time.upTo(length), () -> others.forEach(other -> reset(victim, other)));
        }
        yield "the connections of " + victim + " keep breaking" + lasting;
      }
      case ONE_WAY -> {
        List<SimMember> deaf = others.isEmpty() ? others : List.of(time.pick(others));
        deaf.forEach(other -> wires.cut(victim.index(), other.index(), length));
        yield "nothing from " + victim + " reaches " + deaf + lasting;
      }
      case BUS_BLOCKED -> {
        others.forEach(other -> wires.blockBus(other.index(), victim.index(), length));
        yield "no message reaches " + victim + ", which stays a member," + lasting;
      }
      case REFUSAL -> {
        others.forEach(other -> wires.refuse(other.index(), victim.index(), length));
        yield victim + " runs on but refuses connections" + lasting;
      }
      case PARTITION -> {
        List<SimMember> side =
            members.stream().filter(member -> member == victim || time.chance(0.3)).toList();
        wires.partition(side.stream().map(SimMember::index).toList(), length);
        yield side + " is cut off" + lasting;
      }
      case FREEZE -> {
        victim.machine().freeze(length);
        yield victim + " freezes" + lasting;
      }
      case LINK_STALL -> {
        victim.fabric().stallLinks(length);
        yield "the link's thread of " + victim + " stalls" + lasting;
      }
      case CRASH -> {
        down.add(victim.index());
        victim.crash();
        time.after(length.dividedBy(time.pick(List.of(1, 100))), () -> restart(victim));
        yield victim + " crashes";
      }
      case LEAVE -> {
        down.add(victim.index());
        var unused = victim.leave().thenRun(() -> time.after(Duration.ZERO, () -> restart(victim)));
        yield victim + " leaves, to be started again";
      }
      case FALSE_REMOVAL -> {
        victim.fabric().forgetMembers();
        yield victim + " wrongly drops the other members";
      }
      case DATABASE_DOWN -> {
        simulation.database().refuse(length);
        yield "the database is down" + lasting;
      }
      case DATABASE_SLOW -> {
        simulation.database().delay(length);
        yield "the database is slow" + lasting;
      }
      case DATABASE_DEAF -> {
        simulation.database().loseAnswers(length);
        yield "the database's answers to commits are lost" + lasting;
      }
      case ARBITER_AWAY -> {
        simulation.arbiter().refuse(length);
        yield "the arbiter is away" + lasting;
      }
      case ARBITER_SLOW -> {
        simulation.arbiter().delay(length);
        yield "the arbiter is slow" + lasting;
      }
      case ARBITER_DEAF -> {
        simulation.arbiter().loseAnswers(length);
        yield "the arbiter's answers to writes are lost" + lasting;
      }
    };
  }

  private void reset(SimMember one, SimMember other) {
    wires.reset(one.index(), other.index());
    wires.reset(other.index(), one.index());
  }

  /** As a supervisor would, it tries again when the faults keep a process from starting. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure is handled there.
  private void restart(SimMember ended) {
    if (!down.contains(ended.index()) || simulation.member(ended.index()) != ended) {
      return;
    }
    SimMember next = simulation.restart(ended.index());
    next.started()
        .whenComplete(
            (nothing, failure) -> {
              if (failure == null) {
                if (!next.isToLeave()) {
                  down.remove(next.index());
                }
              } else if (!next.hasJoined()
                  || failure instanceof CallException
                  || failure instanceof JournalException) {
                time.after(RETRY, () -> restart(next));
              } else {
                simulation.scheduler().fail(failure);
              }
            });
  }
}
