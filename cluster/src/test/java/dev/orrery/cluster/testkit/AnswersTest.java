package dev.orrery.cluster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.CallException;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.internal.simulation.Simulation;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers and failures read the same from the callee's member, 0, and from another. */
class AnswersTest {
  sealed interface Desk {
    record Done(Reply<Void> reply) implements Desk {}

    record PassOn(Reply<Void> reply) implements Desk {}

    record Null(Reply<String> reply) implements Desk {}

    record Echo(String text, Reply<String> reply) implements Desk {}

    record Throw(Reply<Void> reply) implements Desk {}

    record Fail(Reply<Void> reply) implements Desk {}
  }

  private static final Key<Desk> FRONT = Key.of("front", Desk.class);
  private static final Key<Desk> BACK = Key.of("back", Desk.class);
  private TestCluster cluster;

  private static void serve(ServiceContext<Desk> context, Desk message) throws IOException {
    switch (message) {
      case Desk.Done(Reply<Void> reply) -> reply.complete(null);
      case Desk.PassOn(Reply<Void> reply) -> context.node().lookup(BACK).tell(new Desk.Done(reply));
      case Desk.Null(Reply<String> reply) -> reply.complete(null);
      case Desk.Echo(String text, Reply<String> reply) -> reply.complete(text);
      case Desk.Throw unused -> throw new FileNotFoundException("no ledger");
      case Desk.Fail(Reply<Void> reply) -> reply.fail(new FileNotFoundException());
    }
  }

  private void start() {
    cluster = TestCluster.start(1, 2, member -> {});
    Spec<Desk> desk = Spec.of(Desk.class, () -> AnswersTest::serve);
    cluster.member(0).node().spawn(desk.named(FRONT));
    cluster.member(1).node().spawn(desk.named(BACK));
  }

  @AfterEach
  void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  private Handle<Desk> from(int member) {
    return cluster.member(member).node().lookup(FRONT);
  }

  private <R> CallException failure(int member, Function<Reply<R>, Desk> request) {
    return catchThrowableOfType(CallException.class, () -> from(member).call(request));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void onlyAReplyOfVoidTakesNull(int member) {
    start();
    assertThat(from(member).<Void>call(Desk.Done::new)).isNull();
    assertThat(cluster.await(from(member).<Void>ask(Desk.PassOn::new))).isNull();
    assertThat(failure(member, Desk.Null::new)).hasMessageContaining("An answer cannot be null");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aFailureMatchesItsClassAndSuperclassesAndNoOther(int member) {
    start();
    for (CallException e :
        new CallException[] {failure(member, Desk.Throw::new), failure(member, Desk.Fail::new)}) {
      assertThat(e.failedWith(FileNotFoundException.class)).isTrue();
      assertThat(e.failedWith(IOException.class)).isTrue();
      assertThat(e.failedWith(RuntimeException.class)).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void halfASurrogatePairArrivesAsItWasSent(int member) {
    start();
    assertThat(from(member).<String>call(reply -> new Desk.Echo("hi\ud83d", reply)))
        .isEqualTo("hi\ud83d");
  }

  @Test
  void withAnOlderNodeOnlyTheExactClassMatches() {
    Config voters = ConfigFactory.parseString("orrery.cluster.voters = [m0]");
    try (Simulation old = new Simulation(1, voters, member -> {})) {
      old.beforeJoining(member -> member.links().withoutCapabilities()).start(2);
      old.member(0).node().spawn(Spec.of(Desk.class, () -> AnswersTest::serve).named(FRONT));
      Handle<Desk> desk = old.member(1).node().lookup(FRONT);
      CallException e = catchThrowableOfType(CallException.class, () -> desk.call(Desk.Throw::new));
      assertThat(e.failedWith(FileNotFoundException.class)).isTrue();
      assertThat(e.failedWith(IOException.class)).isFalse();
    }
  }
}
