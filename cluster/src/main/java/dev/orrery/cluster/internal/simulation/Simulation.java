package dev.orrery.cluster.internal.simulation;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.DeadLetter;
import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.placement.PlacementView;
import dev.orrery.cluster.internal.placement.UnitState;
import dev.orrery.internal.message.CallStage;
import dev.orrery.internal.node.LocalNode;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A cluster of production members, and the ways in which a test moves its time. */
public final class Simulation implements AutoCloseable {
  /** How long a wait may last beyond the end of the chaos, and the test's own timeouts. */
  public static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration LONGEST_SETTLING = Duration.ofSeconds(30);
  private static final Duration FIRST_LOOK = Duration.ofMillis(1);
  private static final Duration SETTLING_LOOK = Duration.ofMillis(100);
  private static final int SETTLED_LOOKS = 2;

  private final long seed;
  private final Consumer<? super SimMember> setup;
  private final Timeline time;
  private final Scheduler scheduler;
  private final Trace trace;
  private final Wires wires;
  private final SimDatabase database;
  private final SimArbiter arbiter;
  private final Chaos chaos;
  private final Ledger ledger;
  private final Tenures tenures;
  private final Clock clock;
  private final List<SimMember> members = new ArrayList<>();
  private final List<SimMember> processes = new ArrayList<>();
  private final List<SimFabric> fabrics = new ArrayList<>();
  private final List<DeadLetter> deadLetters = new ArrayList<>();
  private final MemberSettings settings;
  private Consumer<? super SimMember> beforeJoining = member -> {};
  private double drift;
  private boolean reported;
  private long tickNanos = 20_000_000;

  /** A cluster with no members yet. The setup runs in each process, once that has joined. */
  public Simulation(long seed, Config config, Consumer<? super SimMember> setup) {
    this.seed = seed;
    this.setup = setup;
    settings = MemberSettings.of(config);
    time = new Timeline(seed);
    scheduler = new Scheduler(time, settings.patience());
    trace = new Trace(time);
    wires = new Wires(time);
    database = new SimDatabase(time, trace, this::broken);
    arbiter = new SimArbiter(time, trace);
    chaos = new Chaos(this);
    ledger = new Ledger(this::broken);
    tenures = new Tenures(this::broken);
    clock = ((InstantSource) () -> START.plusNanos(time.nowNanos())).withZone(ZoneOffset.UTC);
    Seeds.began(this);
  }

  /** Lets the clock of each later process run fast or slow, by at most this fraction. */
  public Simulation drift(double most) {
    drift = most;
    return this;
  }

  /** Ticks the links this often, in place of the bus's 20 ms. Ticks are most of a seed's cost. */
  public Simulation tick(Duration period) {
    tickNanos = period.toNanos();
    return this;
  }

  /** Shows each later process to the hook before its links are driven. */
  public Simulation beforeJoining(Consumer<? super SimMember> hook) {
    beforeJoining = hook;
    return this;
  }

  /** Starts the first members one after the other, and moves time until they have settled. */
  public Simulation start(int size) {
    for (int i = 0; i < size; i++) {
      await(add(ConfigFactory.empty()).started());
    }
    settle(LONGEST_SETTLING);
    return this;
  }

  /** Moves time until the cluster {@link #isSettled}, and says whether it was in that time. */
  public boolean settle(Duration longest) {
    long limitNanos = time.in(longest);
    // Several times in a row, since a hand-over may be about to begin.
    for (int looks = 0; looks < SETTLED_LOOKS; looks = isSettled() ? looks + 1 : 0) {
      if (time.nowNanos() >= limitNanos) {
        return false;
      }
      advance(SETTLING_LOOK);
    }
    return true;
  }

  /**
   * Whether each living member sees all the others and its voters, and knows a holder of every
   * unit.
   */
  public boolean isSettled() {
    List<SimMember> living = living();
    for (SimMember member : living) {
      if (!member.isUp() || member.members().size() != living.size()) {
        return false;
      }
      PlacementView view = member.cluster().placement();
      if (!view.ready()
          || !hasItsVoters(view, living.size())
          || !view.units().stream()
              .map(PlacementView.UnitView::state)
              .allMatch(state -> state == UnitState.SERVING || state == UnitState.ELSEWHERE)) {
        return false;
      }
    }
    return members.stream().noneMatch(member -> chaos.willRestart(member.index()));
  }

  private static boolean hasItsVoters(PlacementView view, int members) {
    return view.charter().stream()
        .allMatch(
            charter ->
                charter.next().isEmpty()
                    && view.absentVoters().isEmpty()
                    && charter.voters().size() == Charter.votersAmong(members));
  }

  /** Launches a member at a new address, with these settings over the common ones. */
  public SimMember add(Config own) {
    return launch(members.size(), settings.member(members.size(), own));
  }

  /** Launches a new process in place of one that has ended. */
  public SimMember restart(int index) {
    return launch(index, member(index).settings());
  }

  /** As {@link #restart(int)}, with these settings over the common ones. */
  public SimMember restart(int index, Config own) {
    return launch(index, settings.member(index, own));
  }

  private SimMember launch(int index, MemberSettings.Own own) {
    if (index < members.size() && member(index).isAlive()) {
      throw new IllegalStateException(
          "Member " + member(index) + " is running; crash it or let it leave first");
    }
    double rate = 1 + drift * time.random().nextDouble(-1, 1);
    SimMember member = new SimMember(this, index, processes.size() + 1, own, rate);
    if (index < members.size()) {
      members.set(index, member);
    } else {
      members.add(member);
    }
    processes.add(member);
    fabrics.add(member.fabric());
    trace.step(member, "starts", "");
    beforeJoining.accept(member);
    member.start(setup);
    return member;
  }

  /** Ends every fault. What the chaos has taken down comes back, but what the test has does not. */
  public void heal() {
    chaos.end();
    wires.heal();
    database.heal();
    arbiter.heal();
    for (SimMember member : living()) {
      member.machine().thaw();
      member.fabric().stallLinks(Duration.ZERO);
    }
  }

  public void advance(Duration length) {
    run(() -> false, time.in(length));
  }

  /** Moves time until the stage ends, and gives its value or throws its failure. */
  public <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    CompletableFuture<T> future = stage.toCompletableFuture();
    awaitUntil("a stage", future::isDone);
    try {
      return future.join();
    } catch (CompletionException e) {
      Throwable cause = CallStage.unwrap(e);
      cause.addSuppressed(new Story(this));
      if (cause instanceof Error error) {
        throw error;
      }
      throw cause instanceof RuntimeException unchecked ? unchecked : e;
    }
  }

  /** Moves time until the condition holds. It is asked after each event, and must not block. */
  public void awaitUntil(Object what, BooleanSupplier condition) {
    long fromNanos = time.nowNanos();
    run(condition, waitLimitNanos());
    if (!condition.getAsBoolean()) {
      throw neverEnds(what, fromNanos);
    }
  }

  /** Moves time until the condition holds. The test's thread asks it, at most this far apart. */
  public void awaitUntil(Object what, Duration longestStep, BooleanSupplier condition) {
    long fromNanos = time.nowNanos();
    long limitNanos = waitLimitNanos();
    for (Duration step = FIRST_LOOK; !condition.getAsBoolean(); ) {
      if (time.nowNanos() >= limitNanos) {
        throw neverEnds(what, fromNanos);
      }
      advance(step);
      step = step.compareTo(longestStep.dividedBy(2)) < 0 ? step.multipliedBy(2) : longestStep;
    }
  }

  /** When a wait that begins now is given up. */
  private long waitLimitNanos() {
    long lastDueNanos = Math.max(time.in(ledger.nanosLeftOfTest()), chaos.untilNanos());
    return lastDueNanos + LONGEST_WAIT.toNanos();
  }

  /** The failure of a wait that has been given up. */
  public AssertionError neverEnds(Object what, long sinceNanos) {
    long seconds = Duration.ofNanos(time.nowNanos() - sinceNanos).toSeconds();
    return Story.failure(
        this,
        "The test has waited %d s of the cluster's time for %s, and gives up. If that takes longer, advance first.%s"
            .formatted(seconds, what, Words.section("Waiting", Story.waits(this))),
        null);
  }

  void run(BooleanSupplier goal, long limitNanos) {
    if (scheduler.isClosed()) {
      throw new IllegalStateException("The test cluster is closed");
    }
    scheduler.enter();
    scheduler.run(goal, limitNanos);
    throwIfFailed();
  }

  private void throwIfFailed() {
    Throwable failure = scheduler.failure();
    if (failure != null) {
      reported = true;
      String what = failure instanceof AssertionError ? failure.getMessage() : failure.toString();
      throw Story.failure(this, String.valueOf(what), failure);
    }
  }

  /**
   * Heals, lets every member leave, and checks that no message or call has vanished. After a
   * failure it only frees the threads.
   */
  @Override
  public void close() {
    if (scheduler.isClosed()) {
      return;
    }
    try {
      if (!reported) {
        scheduler.enter();
        trace.closing();
        chaos.releaseAll();
        heal();
        Stall.check(this);
        living().forEach(SimMember::leave);
        awaitUntil("the members to leave", fabrics::isEmpty);
        ledger.balance();
        throwIfFailed();
      }
    } finally {
      abandon();
    }
  }

  /** Frees the threads and the database, as if every member had crashed. */
  public void abandon() {
    if (!scheduler.isClosed()) {
      processes.forEach(process -> process.machine().end());
      scheduler.close();
      database.close();
    }
  }

  /** Fails the run, because a guarantee does not hold. */
  public void broken(String how) {
    scheduler.fail(new AssertionError("A guarantee is broken: " + how));
  }

  void observe(SimMember member, LocalNode node) {
    node.instruments().traceWith(new Witness(member, scheduler, trace, ledger, tenures, null));
    node.onDeadLetter(deadLetters::add);
  }

  void joined(SimMember member) {
    member.onMemberEvent(
        event -> {
          if (!event.member().equals(member.self())) {
            trace.step(member, "sees " + event.member().name(), event.kind());
          }
        });
  }

  void ended(SimMember member) {
    fabrics.remove(member.fabric());
    database.disconnect(member.machine());
    member.machine().answerTest(() -> ledger.failCallsOfTest(member));
  }

  /** The latest process at that index, which may have ended. */
  public SimMember member(int index) {
    if (index < 0 || index >= members.size()) {
      throw new IllegalArgumentException(
          "There is no member %d: the cluster has 0 to %d".formatted(index, members.size() - 1));
    }
    return members.get(index);
  }

  /** As {@link #member}, once the chaos has brought it back, if the caller can wait. */
  public SimMember awaitComeback(int index) {
    if (chaos.willRestart(index) && !scheduler.isInTask()) {
      awaitUntil("member " + index + " to come back", () -> !chaos.willRestart(index));
    }
    return member(index);
  }

  /** The latest process at each index. */
  public List<SimMember> members() {
    return List.copyOf(members);
  }

  /** Every process there has been, the oldest first. */
  public List<SimMember> processes() {
    return List.copyOf(processes);
  }

  /** The processes that exist, by index: starting, up, frozen or leaving. */
  public List<SimMember> living() {
    return members.stream().filter(SimMember::isAlive).toList();
  }

  /** The dead letters that any member has reported, the oldest first. */
  public List<DeadLetter> deadLetters() {
    return List.copyOf(deadLetters);
  }

  public long seed() {
    return seed;
  }

  public Timeline time() {
    return time;
  }

  /** The wall clock of every member. */
  public Clock clock() {
    return clock;
  }

  public Wires wires() {
    return wires;
  }

  public SimDatabase database() {
    return database;
  }

  /** That of the members that have no list of voters. */
  public SimArbiter arbiter() {
    return arbiter;
  }

  public Chaos chaos() {
    return chaos;
  }

  public Trace trace() {
    return trace;
  }

  /** Lets the calling thread be the test's. */
  public void enter() {
    scheduler.enter();
  }

  Scheduler scheduler() {
    return scheduler;
  }

  Ledger ledger() {
    return ledger;
  }

  /** Those of the living processes, the oldest first. */
  List<SimFabric> fabrics() {
    return fabrics;
  }

  long tickNanos() {
    return tickNanos;
  }
}
