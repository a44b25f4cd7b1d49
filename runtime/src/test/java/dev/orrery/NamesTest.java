package dev.orrery;

import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.testkit.Probe;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class NamesTest extends OnTestNode {
  private static final Key<Step> KEY = Key.of("named", Step.class);

  private Handle<Step> holder() {
    return node.spawn(Step.SPEC.named(KEY));
  }

  @Test
  void messagesWaitForAHolderInOneQueuePerKey() {
    node.lookup(KEY).tell(note(0));
    CompletionStage<Void> send = node.lookup(KEY).send(note(1));
    node.lookup(KEY).tell(note(2));
    node.advance(ofSeconds(29));
    assertThat(send).isNotDone();

    holder();

    resultOf(send);
    assertThat(seen.drain()).isEqualTo(upTo(3));
  }

  @Test
  void eachMessageWaitsForABoundedTime() {
    CompletionStage<String> first = node.lookup(KEY).ask(reply -> note("first"), ofHours(1));
    node.advance(ofSeconds(20));
    node.lookup(KEY).tell(note("second"));

    node.advance(ofMillis(9_999));
    assertThat(first).isNotDone();
    node.advance(ofMillis(1));
    assertThat(failureOf(first))
        .returns(Reason.NO_HOLDER, CallException::reason)
        .returns(false, CallException::mayHaveArrived)
        .hasMessageContainingAll("named", "orrery.node.names.wait");

    holder();
    assertThat(seen.drain()).containsExactly("second");
  }

  @Test
  void aCallThatTimesOutSaysThatTheNameHadNoHolder() {
    CompletionStage<String> call = node.lookup(KEY).ask(reply -> Step.NOTHING);

    node.advance(ofSeconds(5));

    assertThat(failureOf(call).getMessage()).containsPattern("(?i)nobody|no holder");
  }

  @Test
  void aFullQueueRefusesTellButTakesSend() {
    startWith("orrery.node.names.buffer = 2");
    upTo(3).forEach(i -> node.lookup(KEY).tell(note(i)));
    node.lookup(KEY).send(note(3));

    holder();

    assertThat(seen.drain()).containsExactly(0, 1, 3);
    assertThat(deadReasons()).containsExactly(Reason.BUFFER_FULL);
  }

  @Test
  void allNamesTogetherKeepToTheNodesBudgetAndGiveItBack() {
    byte[] mebibyte = new byte[1 << 20];
    IntFunction<Handle<byte[]>> absent = i -> node.lookup(Key.of("absent" + i, byte[].class));
    Budget.Account account = LocalNode.behind(node).budget().of(Budget.Use.NAMES);
    long room = account.room();

    for (int i = 0; i < room / mebibyte.length + 3; i++) {
      absent.apply(i).tell(mebibyte);
    }
    assertThat(account.used()).isBetween(room - 2L * mebibyte.length, room + 1024);
    CompletionStage<Void> send = absent.apply(0).send(mebibyte);

    assertThat(send).isNotDone();
    assertThat(deadReasons()).isNotEmpty().containsOnly(Reason.BUFFER_FULL);
    node.advance(ofSeconds(31));
    assertThat(account.used()).isZero();
  }

  @Test
  void aNameIsTakenUntilItsHolderHasStopped() {
    holder();
    assertThatIllegalStateException().isThrownBy(this::holder).withMessageContaining("named");

    resultOf(node.stop(node.lookup(KEY)));

    holder();
    node.lookup(KEY).tell(note("second holder"));
    assertThat(seen.next()).isEqualTo("second holder");
  }

  @Test
  void aWatcherMayTakeTheNameOfTheServiceThatEnded() {
    Handle<Step> first = holder();
    spawn().tell(context -> context.watch(first, terminated -> c -> holder().tell(note("taken"))));

    node.stop(first);

    assertThat(seen.next()).isEqualTo("taken");
  }

  @Test
  void aMessageThatWasDispatchedIsNeverRerouted() {
    Handle<Step> first = holder();
    try (Stall stall = Stall.of(first)) {
      node.lookup(KEY).tell(note("for the first holder"));
      node.stop(first);
    }
    node.awaitIdle();

    holder();

    seen.expectNone();
    assertThat(deadReasons()).containsExactly(Reason.STOPPED);
  }

  @Test
  void aMessageOfAnotherProtocolNeverReachesTheHolder() {
    node.spawn(reporting("holder").named(KEY));

    CallException failure = failureOf(node.lookup(Key.of("named", String.class)).send("text"));

    assertThat(failure.reason()).isEqualTo(Reason.UNDECODABLE);
    assertThat(seen.drain()).containsExactly("holder starts");
  }

  @Test
  void watchingANameWaitsForAHolderAndThenWatchesThatOne() {
    Probe<Terminated> watcher = node.watch(node.lookup(KEY));
    Probe<Terminated> inVain = node.watch(node.lookup(Key.of("never", Step.class)));
    node.advance(ofSeconds(1));
    Handle<Step> holder = holder();

    node.advance(ofHours(1));
    watcher.expectNone();
    assertThat(inVain.next().reason()).isEqualTo(Reason.NO_HOLDER);

    node.stop(holder);
    assertThat(watcher.next().reason()).isEqualTo(Reason.STOPPED);
  }
}
