package dev.orrery.cluster.internal.placement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Hosting;
import dev.orrery.TakeOver;
import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.history.Event;
import dev.orrery.cluster.internal.placement.LeaseWatch.Term;
import dev.orrery.cluster.internal.simulation.SimArbiter;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import dev.orrery.cluster.internal.simulation.Trial;
import dev.orrery.internal.entity.Hosted;
import dev.orrery.internal.service.Lease;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The cases that random faults would miss, with the default times. {@link LeaseWatch} checks the
 * invariants throughout, so each script only shows that its case came about and ended well.
 */
@Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
class CharterScriptsTest {
  private static final Duration LONG = ofMinutes(2);
  private static final String UNIT = "auditor/0";

  private Simulation simulation;
  private SimArbiter arbiter;
  private LeaseWatch watch;

  @Test
  void aVoterThatSeesAChallengeAndCannotClearItStopsGranting() {
    script(
        2,
        () -> {
          host(0, 1);
          arbiter.refuseWrites(0, LONG);
          cutOff(1);
          awaitHolder(1, ofSeconds(25));
        });
  }

  @Test
  void aLateAnswerOfTheArbiterExtendsNoPermit() {
    script(
        2,
        () -> {
          host(0, 1);
          arbiter.holdAnswers(0, ofSeconds(14));
          simulation.advance(ofSeconds(3));
          arbiter.cut(0, LONG);
          cutOff(1);
          awaitHolder(1, ofSeconds(25));
        });
  }

  @Test
  void aChallengeStandsForAPermitAndTheLongestGrantAndATenth() {
    script(
        2,
        () -> {
          host(TakeOver.AFTER_STOP, 0, 1);
          arbiter.cut(0, LONG);
          cutOff(1);
          simulation.awaitUntil("a challenge", () -> arbiter.charter().isChallenged());
          simulation.advance(ofMillis(24_900));
          assertThat(arbiter.charter().isChallenged()).isTrue();
          awaitHolder(1, ofSeconds(3));
        });
  }

  @Test
  void aNodeThatReachesAMajorityClearsEveryChallenge() {
    script(
        3,
        () -> {
          host(0, 1, 2);
          cutOff(2);
          simulation.advance(ofSeconds(45));
          assertThat(watch.charters).anyMatch(Charter::isChallenged);
          assertThat(watch.terms).hasSize(1);
          assertThat(watch.resumptions).isZero();
          assertThat(holder()).isEqualTo(0);
        });
  }

  @Test
  void aHolderThatSleepsWhileTheVotersChangeAndChangeBackDoesNotResume() {
    script(
        2,
        ConfigFactory.parseString("orrery.cluster.placement.lease = 30s"),
        () -> {
          host(1);
          Term asleep = watch.terms.getFirst();
          List<Charter.Seat> voters = arbiter.charter().voters();
          simulation.member(1).machine().freeze(ofSeconds(15));
          add(2);
          offer(2, TakeOver.QUICK);
          awaitHolder(2, ofSeconds(5));
          simulation.awaitUntil("three seats", () -> arbiter.charter().seats().size() == 3);
          simulation.member(2).close();
          simulation.member(3).close();
          assertThat(arbiter.charter().voters()).isEqualTo(voters);
          assertThat(asleep.lease().state()).isEqualTo(Lease.State.SUSPENDED);

          awaitHolder(1, ofSeconds(18));
          assertThat(asleep.lease().state()).isEqualTo(Lease.State.LOST);
        });
  }

  @Test
  void aChangeWaitsUntilAPausedHolderHasResumed() {
    script(
        2,
        () -> {
          host(1);
          simulation.member(1).machine().freeze(ofSeconds(2));
          simulation.advance(ofMillis(500));

          add(1);
          simulation.advance(ofSeconds(4));

          assertThat(arbiter.charter().voters()).hasSize(3);
          assertThat(watch.terms).hasSize(1);
          assertThat(watch.resumptions).isOne();
        });
  }

  @Test
  void anIdleMemberIsNotSuspectedHoweverRareItsHeartbeats() {
    script(
        3,
        ConfigFactory.parseString("orrery.cluster.failure-timeout = 60s"),
        () -> {
          host(0);
          List<Charter> before = List.copyOf(watch.charters);

          simulation.advance(ofSeconds(10));
          simulation.member(1).machine().freeze(ofSeconds(2));
          simulation.advance(ofSeconds(10));

          assertThat(watch.charters).isEqualTo(before);
          assertThat(view(2).absentVoters()).isEmpty();
        });
  }

  @Test
  void anOldAskAfterARivalCameAndWentIsRefused() {
    script(
        7,
        () -> {
          host(5);
          simulation.wires().cut(5, 6, LONG);
          simulation.wires().cut(6, 5, LONG);
          long epoch = arbiter.charter().epoch();
          Term asleep = watch.terms.getFirst();
          simulation.member(5).machine().freeze(ofSeconds(5));
          offer(6, TakeOver.QUICK);
          awaitHolder(6, ofSeconds(4));
          simulation.member(6).crash();

          awaitHolder(5, ofSeconds(4));
          assertThat(arbiter.charter().epoch()).isEqualTo(epoch);
          assertThat(asleep.lease().state()).isEqualTo(Lease.State.LOST);
        });
  }

  @Test
  void writesWhoseAnswersAreLostTakeEffectOnce() {
    script(
        0,
        () -> {
          arbiter.loseAnswers(LONG);
          add(1);
          host(TakeOver.AFTER_STOP, 0);
          add(2);
          simulation.advance(ofSeconds(5));
          assertThat(arbiter.charter().voters()).hasSize(3);
          assertThat(arbiter.charter().epoch()).isEqualTo(3);
          assertThat(watch.terms).hasSize(1);
        });
  }

  @Test
  void othersEndTheChangeOfAProposerThatDies() {
    script(
        4,
        () -> {
          host(3);
          crashNextProposer();
          add(1);
          simulation.advance(ofSeconds(10));
          assertThat(simulation.living()).hasSize(4);
          assertThat(arbiter.charter().seats()).hasSize(3);
          assertThat(watch.terms).hasSize(1);
          assertThat(holder()).isEqualTo(3);
        });
  }

  @Test
  void aSoleVoterThatDiesInItsChangeIsReplaced() {
    script(
        2,
        () -> {
          host(0, 1);
          crashNextProposer();
          add(1);
          awaitHolder(1, ofSeconds(25));
          assertThat(arbiter.charter().seats()).hasSize(1);
        });
  }

  @Test
  void aChangeToVotersThatAreSilentIsUndone() {
    script(
        1,
        () -> {
          host(0);
          arbiter.onWrite(
              (member, charter) -> {
                if (charter.isJoint()) {
                  simulation.member(1).crash();
                  simulation.member(2).crash();
                }
              });
          add(2);
          simulation.advance(ofSeconds(5));
          assertThat(arbiter.charter().epoch()).isEqualTo(3);
          assertThat(watch.charters).noneMatch(Charter::isChallenged);
          assertThat(holder()).isEqualTo(0);
        });
  }

  @Test
  void aChangeWaitsForAHolderThatCannotReachTheNewVoters() {
    script(
        2,
        () -> {
          host(TakeOver.AFTER_STOP, 1);
          makeUnfitToVote(1);
          simulation.wires().cut(1, 2, LONG);
          simulation.wires().cut(2, 1, LONG);
          add(1);
          offer(2, TakeOver.AFTER_STOP);
          var unused = simulation.member(0).leave();
          awaitHolder(2, ofSeconds(20));
          assertThat(watch.charters).noneMatch(Charter::isChallenged);
        });
  }

  @Test
  void aVoterRenewsNothingInAnEpochThatItHasLeft() {
    script(
        2,
        () -> {
          host(TakeOver.AFTER_STOP, 1);
          makeUnfitToVote(1);
          simulation.wires().cut(1, 2, LONG);
          simulation.wires().cut(2, 1, LONG);
          add(1);
          offer(2, TakeOver.AFTER_STOP);
          // The holder hears of no later charter.
          String later = "\"epoch\":2";
          simulation.wires().sabotage(frame -> isFor(1, frame) && contains(frame, later));
          var unused = simulation.member(0).leave();
          simulation.advance(ofSeconds(9));
          assertThat(watch.terms.getFirst().isValid()).isFalse();
          awaitHolder(2, ofSeconds(10));
        });
  }

  @Test
  void theLastNodeEmptiesTheRecordOnlyWhenACutOffHostsGrantHasRunOut() {
    script(
        2,
        () -> {
          host(TakeOver.AFTER_STOP, 1);
          arbiter.cut(1, LONG);
          cutOff(1);
          simulation.advance(ofSeconds(4));
          simulation.member(0).close();
          assertThat(arbiter.charter().voters()).isEmpty();

          simulation.await(simulation.restart(0).started());
          offer(0, TakeOver.AFTER_STOP);
          awaitHolder(0, ofMillis(300));
        });
  }

  @Test
  void aVoterThatHasTriedToEmptyTheRecordGrantsNoMore() {
    script(
        2,
        () -> {
          makeUnfitToVote(1);
          arbiter.holdAnswers(0, ofSeconds(5));
          var unused = simulation.member(0).leave();
          simulation.awaitUntil("an empty record", () -> arbiter.charter().voters().isEmpty());
          offer(1, TakeOver.QUICK);
          simulation.advance(ofSeconds(3));
          assertThat(watch.terms).isEmpty();
        });
  }

  @Test
  void aLiveHolderThatRefusesConnectionsKeepsItsLeaseUntilThatRunsOut() {
    script(
        3,
        () -> {
          host(TakeOver.AFTER_STOP, 0, 1);
          for (int other : List.of(1, 2)) {
            simulation.wires().refuse(other, 0, LONG);
            simulation.wires().blockBus(0, other, LONG);
          }
          simulation.advance(ofSeconds(7));
          assertThat(holder()).isEqualTo(0);
          awaitHolder(1, ofSeconds(3));
        });
  }

  @Test
  void oneNameOnBothSidesOfAPartitionIsTwoProcesses() {
    script(
        3,
        () -> {
          host(0, 1, 2);
          SimMember twin = simulation.add(ConfigFactory.parseString("orrery.node.name = n0"));
          simulation.wires().partition(List.of(0, 1), ofSeconds(40));
          simulation.await(twin.started());
          offer(3, TakeOver.QUICK);
          simulation.advance(ofSeconds(45));
          assertThat(watch.terms).hasSize(1);
          assertThat(simulation.isSettled()).isTrue();
        });
  }

  @Test
  void aHolderWhoseLinkThreadStallsIsSuspendedByTheClockAlone() {
    script(
        3,
        () -> {
          host(0, 1);
          Term stalled = watch.terms.getFirst();
          simulation.member(0).fabric().stallLinks(ofSeconds(5));
          simulation.advance(ofMillis(1100));
          assertThat(stalled.lease().state()).isEqualTo(Lease.State.SUSPENDED);
          awaitHolder(1, ofSeconds(3));
          simulation.advance(ofSeconds(3));
          assertThat(stalled.lease().state()).isEqualTo(Lease.State.LOST);
        });
  }

  @Test
  void aSuspendedMachineWakesWithNeitherLeaseNorPermit() {
    script(
        2,
        () -> {
          host(0, 1);
          cutOff(0);
          arbiter.cut(0, LONG);
          simulation.member(0).machine().suspend(ofSeconds(30));
          awaitHolder(1, ofSeconds(25));
          simulation.advance(ofSeconds(15));
          assertThat(watch.resumptions).isZero();
        });
  }

  @Test
  void aLongGrantWaitsUntilTheCharterAllowsIt() {
    script(
        1,
        () -> {
          arbiter.refuseWrites(0, ofSeconds(5));
          offer(0, TakeOver.AFTER_STOP);
          simulation.advance(ofSeconds(4));
          assertThat(watch.terms).isEmpty();
          assertThat(view(0).problems()).singleElement().asString().contains("may not write");
          awaitHolder(0, ofSeconds(3));
          assertThat(arbiter.charter().grantMillis()).isEqualTo(8_800);
        });
  }

  @Test
  void nodesWithAListAndNodesWithAnArbiterHostNothingWhileTheyMeet() {
    script(
        3,
        () -> {
          host(0);
          simulation.beforeJoining(member -> member.links().withoutCapabilities());
          SimMember odd = simulation.add(ConfigFactory.parseString("orrery.cluster.voters = [n3]"));
          simulation.await(odd.started());
          offer(3, TakeOver.QUICK);
          simulation.advance(ofSeconds(12));
          assertThat(watch.holders()).isEmpty();
          for (SimMember member : simulation.living()) {
            assertThat(view(member.index()).problems().getFirst())
                .contains("an arbiter", "voters [n3]", "orrery.cluster.arbiter");
            assertThat(member.links().refusals()).isZero();
          }

          odd.crash();
          awaitHolder(0, ofSeconds(4));
        });
  }

  @Test
  void aRecordThatIsRolledBackStopsHostingAndSaysSo() {
    script(
        3,
        () -> {
          host(0);
          arbiter.rollBackTo(watch.charters.getFirst());
          simulation.advance(ofSeconds(5));
          assertThat(watch.holders()).isEmpty();
          assertThat(view(0).problems().getFirst()).contains("rolled back", "restart every node");
        });
  }

  @Test
  void aHealthyHolderKeepsAUnitWhoseHandlerStillRuns() {
    script(
        3,
        () -> {
          List<Runnable> ends = new ArrayList<>();
          offer(0, new BareUnits("carts", 8, ends::add), TakeOver.QUICK);
          simulation.advance(ofSeconds(1));
          offer(1, new BareUnits("carts", 8), TakeOver.QUICK);
          simulation.advance(ofSeconds(30));
          assertThat(watch.holders()).hasSize(8).doesNotContainValue(simulation.member(1));
          assertThat(view(0).units())
              .anyMatch(it -> it.state() == UnitState.STUCK && it.why().contains("still running"));
          assertThat(simulation.member(0).cluster().events().recent())
              .anyMatch(event -> event.kind() == Event.Kind.STUCK);

          List.copyOf(ends).forEach(simulation.member(0)::execute);
          simulation.advance(ofSeconds(1));
          assertThat(watch.holders()).hasSize(8).containsValue(simulation.member(1));
        });
  }

  @Test
  void theVotersFollowTheSizeAndThoseThatLeaveTogetherMakeOneChange() {
    script(
        1,
        () -> {
          host(0);
          List<Integer> voters = new ArrayList<>();
          for (int size = 2; size <= 7; size++) {
            add(1);
            simulation.advance(ofSeconds(2));
            voters.add(arbiter.charter().seats().size());
          }
          assertThat(voters).containsExactly(1, 3, 3, 5, 5, 5);

          long epoch = arbiter.charter().epoch();
          simulation.living().subList(1, 7).forEach(SimMember::leave);
          simulation.advance(ofSeconds(2));
          assertThat(simulation.living()).hasSize(1);
          assertThat(arbiter.charter().epoch()).isEqualTo(epoch + 2);
          assertThat(watch.terms).hasSize(1);
          assertThat(watch.resumptions).isZero();
        });
  }

  @Test
  void nodesThatAllLeaveAtOnceEmptyTheRecord() {
    script(
        5,
        () -> {
          host(TakeOver.AFTER_STOP, 4, 0, 1, 2, 3);
          simulation.living().forEach(SimMember::leave);
          simulation.advance(ofSeconds(3));
          assertThat(simulation.living()).isEmpty();
          assertThat(arbiter.charter().voters()).isEmpty();
        });
  }

  private void script(int size, Runnable steps) {
    script(size, ConfigFactory.empty(), steps);
  }

  /** Members are added one by one, so the voters are the first one, three or five. */
  private void script(int size, Config config, Runnable steps) {
    Trial.seeds(
        2,
        seed -> {
          simulation = new Simulation(seed, config, member -> {}).drift(0.04).tick(ofMillis(50));
          arbiter = simulation.arbiter();
          watch = new LeaseWatch(simulation);
          add(size);
          simulation.advance(ofSeconds(2));
          steps.run();
        });
  }

  private void add(int members) {
    for (int i = 0; i < members; i++) {
      simulation.await(simulation.add(ConfigFactory.empty()).started());
      simulation.advance(ofMillis(20));
    }
  }

  private void host(int holder, int... others) {
    host(TakeOver.QUICK, holder, others);
  }

  /** Has the first hold the singleton, and the others offer it. */
  private void host(TakeOver takeOver, int holder, int... others) {
    offer(holder, takeOver);
    awaitHolder(holder, ofSeconds(3));
    for (int other : others) {
      offer(other, takeOver);
    }
    simulation.advance(ofMillis(500));
  }

  private void offer(int index, TakeOver takeOver) {
    offer(index, new BareUnits("auditor", Hosted.SINGLETON), takeOver);
  }

  private void offer(int index, Hosted units, TakeOver takeOver) {
    SimMember member = simulation.member(index);
    Hosting hosting = Hosting.anywhere().takeOver(takeOver);
    member.cluster().placer().offer(watch.watching(member, units), hosting);
  }

  private void cutOff(int index) {
    simulation.wires().partition(List.of(index), LONG);
  }

  private void makeUnfitToVote(int index) {
    arbiter.cut(index, LONG);
    simulation.advance(ofSeconds(17));
  }

  private void crashNextProposer() {
    List<Integer> crashed = new ArrayList<>();
    arbiter.onWrite(
        (member, charter) -> {
          if (charter.isJoint() && crashed.isEmpty()) {
            crashed.add(member);
            simulation.member(member).crash();
          }
        });
  }

  /** A frame begins with its version, and the incarnations of its sender and its receiver. */
  private boolean isFor(int index, byte[] frame) {
    return ByteBuffer.wrap(frame).getLong(1 + Long.BYTES)
        == simulation.member(index).id().incarnation();
  }

  private static boolean contains(byte[] frame, String text) {
    return new String(frame, ISO_8859_1).contains(text);
  }

  private int holder() {
    SimMember holder = watch.holders().get(UNIT);
    return holder == null ? -1 : holder.index();
  }

  private void awaitHolder(int index, Duration within) {
    for (long left = within.toMillis(); left > 0 && holder() != index; left -= 100) {
      simulation.advance(ofMillis(100));
    }
    assertThat(holder()).as("the holder after %s", within).isEqualTo(index);
  }

  private PlacementView view(int index) {
    return simulation.member(index).cluster().placement();
  }
}
