package dev.orrery.cluster;

import static com.typesafe.config.ConfigFactory.parseString;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.CallException;
import dev.orrery.DeadLetter;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.Spec;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a call learns, and tells, beyond the node that its letter went to. */
class RemoteCallsTest {
  private static final int NOBODY = -1;
  private static final Duration NOTICED = ofSeconds(10);

  /** Goes to all the members of its next stage. With none left, its reply is kept. */
  record Pass(List<List<Integer>> stages, Reply<String> reply) {}

  record Work(int number, Reply<Integer> reply) {}

  private final List<Reply<String>> kept = new ArrayList<>();
  private final List<Integer> worked = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"0 1", "1 2", "1 2 3", "0 1 2", "1 0 2", "1 2 1 3"})
  void aCallFailsAtOnceWhenTheNodeThatItsReplyWasPassedOnToDies(String way) {
    try (Simulation cluster = start(NOBODY)) {
      CompletableFuture<String> call = call(cluster, way);

      cluster.member(way.charAt(way.length() - 1) - '0').crash();
      cluster.advance(NOTICED);

      assertUnreachable(call);
      assertThat(cluster.member(0).node().remoting().entries()).isZero();
    }
  }

  @Test
  void aCallOutlivesANodeThatOnlyPassedItsReplyOn() {
    try (Simulation cluster = start(NOBODY)) {
      CompletableFuture<String> call = call(cluster, "1 2 3");

      cluster.member(2).crash();
      cluster.advance(NOTICED);
      kept.getFirst().complete("still here");

      assertThat(cluster.await(call)).isEqualTo("still here");
    }
  }

  @Test
  void aReplyThatWentToSeveralNodesFailsItsCallWithTheLast() {
    try (Simulation cluster = start(NOBODY)) {
      CompletableFuture<String> call = call(cluster, "1 23");

      cluster.member(2).crash();
      cluster.advance(NOTICED);
      assertThat(call).isNotDone();
      cluster.member(3).crash();
      cluster.advance(NOTICED);

      assertUnreachable(call);
    }
  }

  @Test
  void aCallerOfTheLastReleaseIsSentNoNewsOfItsReply() {
    try (Simulation cluster = start(0)) {
      CompletableFuture<String> call = call(cluster, "1 2");

      cluster.member(2).crash();
      cluster.advance(NOTICED);

      assertThat(call).isNotDone();
    }
  }

  @Test
  void aCallWhoseCallerHasGivenUpIsSkippedOnAnotherNode() {
    try (Simulation cluster = start(NOBODY)) {
      overload(cluster);

      assertThat(worked).containsExactly(0, 1, 2, 10);
      assertThat(cluster.deadLetters())
          .map(DeadLetter::reason)
          .filteredOn(reason -> reason != Reason.LATE_REPLY)
          .hasSize(7)
          .containsOnly(Reason.TIMEOUT);
    }
  }

  @Test
  void theWaitForTheLinkCountsAgainstTheDeadline() {
    try (Simulation cluster = start(NOBODY)) {
      cluster.member(0).fabric().stallLinks(ofSeconds(2));

      worker(cluster).<Integer>ask(reply -> new Work(0, reply), ofSeconds(1));
      worker(cluster).<Integer>ask(reply -> new Work(1, reply), ofSeconds(5));
      cluster.advance(NOTICED);

      assertThat(worked).containsExactly(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void noDeadlineCrossesALinkToTheLastRelease(int old) {
    try (Simulation cluster = start(old)) {
      overload(cluster);

      assertThat(worked).hasSize(11);
    }
  }

  /** Ten calls of 2.5 s and then a patient one, to a service that takes a second for each. */
  private static void overload(Simulation cluster) {
    Handle<Work> worker = worker(cluster);
    IntStream.range(0, 10)
        .forEach(i -> worker.<Integer>ask(reply -> new Work(i, reply), Duration.ofMillis(2_500)));
    assertThat(cluster.await(worker.<Integer>ask(reply -> new Work(10, reply), ofMinutes(1))))
        .isEqualTo(10);
  }

  private Simulation start(int oldMember) {
    return new Simulation(1, parseString("orrery.cluster.voters = [n0]"), this::spawn)
        .beforeJoining(
            member -> {
              if (member.index() == oldMember) {
                member.links().withoutCapabilities();
              }
            })
        .start(4);
  }

  private void spawn(SimMember member) {
    Spec<Pass> passer =
        Spec.of(
            Pass.class,
            () ->
                (context, pass) -> {
                  if (pass.stages.isEmpty()) {
                    kept.add(pass.reply);
                    return;
                  }
                  Pass rest = new Pass(pass.stages.subList(1, pass.stages.size()), pass.reply);
                  pass.stages.getFirst().forEach(to -> member.node().lookup(passer(to)).tell(rest));
                });
    member.node().spawn(passer.named(passer(member.index())));
    Spec<Work> worker =
        Spec.of(
            Work.class,
            () ->
                (context, work) -> {
                  worked.add(work.number);
                  context.sleep(ofSeconds(1));
                  work.reply.complete(work.number);
                });
    member
        .node()
        .spawn(
            worker
                .on(Dispatcher.sequential())
                .skipExpiredCalls()
                .named(Key.of("work" + member.index(), Work.class)));
  }

  private static Handle<Work> worker(Simulation cluster) {
    return cluster.member(0).node().lookup(Key.of("work1", Work.class));
  }

  /** Member 0 calls. The way names the members of each stage, as in "1 23". */
  private CompletableFuture<String> call(Simulation cluster, String way) {
    List<List<Integer>> stages =
        List.of(way.split(" ")).stream()
            .map(stage -> stage.chars().mapToObj(digit -> digit - '0').toList())
            .toList();
    CompletableFuture<String> call =
        cluster
            .member(0)
            .node()
            .lookup(passer(stages.getFirst().getFirst()))
            .<String>ask(reply -> new Pass(stages.subList(1, stages.size()), reply), ofMinutes(1))
            .toCompletableFuture();
    cluster.advance(ofSeconds(1));
    assertThat(kept).hasSameSizeAs(stages.getLast());
    return call;
  }

  private static void assertUnreachable(CompletableFuture<String> call) {
    assertThat(call).isCompletedExceptionally();
    assertThat(call.exceptionNow())
        .isInstanceOfSatisfying(
            CallException.class,
            failure -> {
              assertThat(failure.reason()).isEqualTo(Reason.UNREACHABLE);
              assertThat(failure.mayHaveArrived()).isTrue();
            });
  }

  private static Key<Pass> passer(int member) {
    return Key.of("pass" + member, Pass.class);
  }
}
