package dev.orrery.cluster.testkit;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.DeadLetter;
import dev.orrery.cluster.internal.simulation.MemberSettings;
import dev.orrery.cluster.internal.simulation.Seeds;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Whole members in one JVM, on the production code but with simulated threads, time, sockets and
 * membership. One task runs at a time, chosen by the seed, so a seed always gives the same run. The
 * members are named n0, n1 and so on, after their indexes.
 *
 * <p>It is for the test's thread, and nothing runs while that does. Time moves in the methods that
 * say so, and while the test waits in a {@code call} or for the journal. Whatever moves time throws
 * an {@link AssertionError}, with the seed, the faults and the last steps, if a guarantee is broken
 * or an assertion fails in a handler.
 */
public final class TestCluster implements AutoCloseable {
  private static final Duration UNTIL_HEALED = ChronoUnit.FOREVER.getDuration();
  private static final Duration LONGEST_LOOK = Duration.ofMillis(100);

  private final Simulation simulation;

  private TestCluster(Simulation simulation) {
    this.simulation = simulation;
  }

  /** As {@link #start(long, int, Config, Consumer)}, with application.conf and the properties. */
  public static TestCluster start(long seed, int size, Consumer<TestMember> setup) {
    return start(seed, size, MemberSettings.ofApplication(), setup);
  }

  /**
   * Starts members, and moves time until they see each other and all that they host has a holder.
   *
   * @param config for every member; its name, addresses, seeds and TLS are not used. The members
   *     have a simulated arbiter, unless it names {@code orrery.cluster.voters}
   * @param setup starts the application on a member that has joined, and again at each restart.
   *     What it throws is thrown here
   * @throws com.typesafe.config.ConfigException if a setting is unknown or has a wrong value
   */
  public static TestCluster start(long seed, int size, Config config, Consumer<TestMember> setup) {
    if (size < 1) {
      throw new IllegalArgumentException("A cluster needs 1 or more members, not " + size);
    }
    Simulation simulation = new Simulation(seed, config, requireNonNull(setup, "setup"));
    try {
      return new TestCluster(simulation.start(size));
    } catch (RuntimeException | Error e) {
      simulation.abandon();
      throw e;
    }
  }

  /**
   * Runs the test with the seeds from 1 to that many. {@code -Dorrery.seeds=N} changes how many,
   * and {@code -Dorrery.seed=S} runs only that one, or with both N from S on.
   *
   * @throws AssertionError naming the first seed to fail, with its faults and last steps. That seed
   *     is run twice, to say whether it replays
   */
  public static void forEachSeed(int seeds, LongConsumer test) {
    Seeds.run(seeds, requireNonNull(test, "test"));
  }

  /**
   * The latest run of that member. If {@link #chaos} has it down, time moves until it is back.
   *
   * @throws IllegalArgumentException if there is no such member
   */
  public TestMember member(int index) {
    simulation.enter();
    return simulation.awaitComeback(index);
  }

  /** How many members there are, those that are down included. */
  public int size() {
    return simulation.members().size();
  }

  /** The clock of every member. It starts at 2030-01-01T00:00:00Z. */
  public Clock clock() {
    return simulation.clock();
  }

  /** Moves time by that much. */
  public void advance(Duration duration) {
    simulation.advance(notNegative(duration));
  }

  /**
   * Moves time until the stage ends, and gives its value or throws its failure.
   *
   * @throws AssertionError saying what each party waits for, if the stage is still open five
   *     minutes after the chaos has ended and the test's own calls have timed out
   */
  public <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    return simulation.await(stage);
  }

  /**
   * Moves time until the condition holds. It is asked on the test's thread, so it may itself wait.
   *
   * @param what is awaited, for the failure
   * @throws AssertionError as {@link #await}
   */
  public void awaitUntil(String what, BooleanSupplier condition) {
    simulation.awaitUntil(what, LONGEST_LOOK, condition);
  }

  /** Starts one more member, with the next index, and moves time until it is set up. */
  public TestMember add() {
    return add(ConfigFactory.empty());
  }

  /** As {@link #add()}, with these settings over the others', such as roles. */
  public TestMember add(Config config) {
    simulation.enter();
    return started(simulation.add(config));
  }

  /** Has a member leave in good order, and moves time until it has. */
  public void leave(int index) {
    SimMember member = take(index, "leaves");
    simulation.await(member.leave());
  }

  /** Kills a member. The calls that the test has made through it fail as {@code UNREACHABLE}. */
  public void crash(int index) {
    take(index, "crashes").crash();
  }

  /**
   * Starts a member again that has crashed or left, and moves time until it is set up.
   *
   * @throws IllegalStateException if it is running, or cannot join
   */
  public TestMember restart(int index) {
    simulation.enter();
    SimMember next = simulation.restart(index);
    simulation.chaos().release(index);
    return started(next);
  }

  /** Stops every thread of a member for that long, while its clock runs on. */
  public void freeze(int index, Duration duration) {
    SimMember member = simulation.member(index);
    fault(member + " freezes", duration);
    member.machine().freeze(duration);
  }

  /** Cuts these members off from the others, until {@link #heal}. */
  public void partition(int... side) {
    simulation.enter();
    List<Integer> indexes = Arrays.stream(side).boxed().toList();
    simulation.trace().fault(indexes.stream().map(simulation::member).toList() + " is cut off");
    simulation.wires().partition(indexes, UNTIL_HEALED);
  }

  /** Has the database refuse every read and commit for that long. */
  public void databaseOutage(Duration duration) {
    fault("the database is down", duration);
    simulation.database().refuse(duration);
  }

  /** Has each request to the database, and each answer, take up to 8 s, for that long. */
  public void delayCommits(Duration duration) {
    fault("the database is slow", duration);
    simulation.database().delay(duration);
  }

  /** Has the database store each commit but lose its answer, for that long. */
  public void loseCommitAnswers(Duration duration) {
    fault("the database's answers to commits are lost", duration);
    simulation.database().loseAnswers(duration);
  }

  /** Keeps every member from the arbiter for that long. Past 15 s, that suspends hosting. */
  public void arbiterOutage(Duration duration) {
    fault("the arbiter is away", duration);
    simulation.arbiter().refuse(duration);
  }

  /**
   * From now on and for that long, the seed chooses faults of the members, the network, the arbiter
   * and the database. All heal at its end, and members are restarted. It does not move time.
   */
  public void chaos(Duration duration) {
    fault("chaos begins", duration);
    simulation.chaos().begin(duration);
  }

  /** Ends partitions, freezes, outages and chaos. It does not move time. */
  public void heal() {
    simulation.enter();
    simulation.trace().fault("all heals");
    simulation.heal();
  }

  /**
   * The journal's database, for the tables of projections. No fault touches this way in.
   *
   * @throws IllegalStateException on use, if {@code org.xerial:sqlite-jdbc} is missing
   */
  public DataSource database() {
    return simulation.database().source();
  }

  /** The dead letters of all members so far, the oldest first. */
  public List<DeadLetter> deadLetters() {
    return simulation.deadLetters();
  }

  /** The last 100,000 steps and faults, one to a line, for people. */
  public List<String> trace() {
    return simulation.trace().lines();
  }

  /**
   * Heals, has every member leave, and checks that no message has vanished and every call has
   * ended.
   */
  @Override
  public void close() {
    simulation.close();
  }

  private TestMember started(SimMember member) {
    simulation.await(member.started());
    return member;
  }

  private SimMember take(int index, String doing) {
    simulation.enter();
    SimMember member = simulation.member(index);
    if (!simulation.chaos().release(index) && !member.isAlive()) {
      throw new IllegalStateException("Member " + member + " is not running; restart it first");
    }
    simulation.trace().fault(member + " " + doing);
    return member;
  }

  private void fault(String what, Duration duration) {
    simulation.enter();
    simulation.trace().fault(what, notNegative(duration));
  }

  private static Duration notNegative(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("A duration cannot be negative: " + duration);
    }
    return duration;
  }
}
