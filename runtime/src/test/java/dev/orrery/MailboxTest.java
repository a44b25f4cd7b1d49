package dev.orrery;

import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MailboxTest extends OnTestNode {
  @ParameterizedTest
  @EnumSource
  void backlogsAroundATurnsBudgetLoseNothing(Where where) {
    Handle<Step> service = spawn(where);
    for (int backlog : new int[] {1022, 1023, 1024, 1025, 2047, 2048, 2049}) {
      try (Stall stall = Stall.of(service)) {
        upTo(backlog).forEach(i -> service.tell(note(i)));
      }
      assertThat(seen.drain()).isEqualTo(upTo(backlog));
    }
  }

  @Test
  void capacityCountsTheMessagesThatWaitAndNotTheOneBeingHandled() {
    Handle<Step> service = node.spawn(Step.SPEC.mailbox(2));
    Step refused = note(3);
    try (Stall stall = Stall.of(service)) {
      service.tell(note(1));
      service.tell(note(2));
      service.tell(refused);
    }

    assertThat(seen.drain()).containsExactly(1, 2);
    assertThat(node.deadLetters())
        .singleElement()
        .returns(Reason.MAILBOX_FULL, DeadLetter::reason)
        .satisfies(letter -> assertThat(letter.message()).containsSame(refused));
  }

  @Test
  void aMailboxThatWasFullTakesMessagesAgain() {
    Handle<Step> service = node.spawn(Step.SPEC.mailbox(3));
    for (int round = 0; round < 3; round++) {
      try (Stall stall = Stall.of(service)) {
        upTo(10).forEach(i -> service.tell(note(i)));
      }
      assertThat(seen.drain()).containsExactly(0, 1, 2);
    }
    assertThat(deadReasons()).hasSize(21).containsOnly(Reason.MAILBOX_FULL);
  }

  @Test
  void aSendCompletesOnceTheBacklogAheadOfItIsBelowTheCapacity() {
    Handle<Step> service = node.spawn(Step.SPEC.on(Dispatcher.sequential()).mailbox(2));
    Step slow = context -> context.sleep(ofSeconds(1));
    service.tell(slow);
    node.awaitIdle();

    var sends = upTo(4).stream().map(i -> service.send(slow).toCompletableFuture()).toList();
    node.awaitIdle();
    assertThat(sends).map(CompletableFuture::isDone).containsExactly(true, true, false, false);
    node.advance(ofSeconds(1));
    assertThat(sends).map(CompletableFuture::isDone).containsExactly(true, true, true, false);
    node.advance(ofSeconds(1));
    assertThat(sends).allSatisfy(send -> assertThat(send).isCompleted());
    node.advance(ofSeconds(3));
  }

  @Test
  void anUnboundedMailboxSlowsSendersAt4096() {
    Handle<Step> service = spawn(Where.SEQUENTIAL);
    service.tell(context -> context.sleep(Duration.ofHours(1)));
    node.awaitIdle();
    upTo(4095).forEach(i -> service.tell(Step.NOTHING));

    CompletionStage<Void> last = service.send(Step.NOTHING);
    CompletionStage<Void> over = service.send(Step.NOTHING);
    node.advance(Duration.ofMinutes(59));
    assertThat(last).isCompleted();
    assertThat(over).isNotDone();

    node.advance(Duration.ofMinutes(1));
    assertThat(over).isCompleted();
  }

  @Test
  void aSendThatTimesOutLeavesItsMessageQueued() {
    Handle<Step> service = node.spawn(Step.SPEC.on(Dispatcher.sequential()).mailbox(1));
    service.tell(context -> context.sleep(ofSeconds(10)));
    node.awaitIdle();
    service.tell(note("first"));

    CompletionStage<Void> send = service.send(note("second"), ofSeconds(1));
    node.advance(ofSeconds(1));
    assertThat(failureOf(send))
        .returns(Reason.TIMEOUT, CallException::reason)
        .returns(true, CallException::mayHaveArrived);

    node.advance(ofSeconds(9));
    assertThat(seen.drain()).containsExactly("first", "second");
  }

  @Test
  void aWaitingSendFailsWhenItsReceiverStops() {
    Handle<Step> service = node.spawn(Step.SPEC.mailbox(1));
    CompletionStage<Void> send;
    try (Stall stall = Stall.of(service)) {
      service.tell(Step.NOTHING);
      send = service.send(Step.NOTHING);
      node.stop(service);
    }

    assertThat(failureOf(send).reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void timersTerminationsAndPipesIgnoreTheCapacity() {
    Handle<Step> service = node.spawn(Step.SPEC.on(Dispatcher.sequential()).mailbox(1));
    Handle<Step> watched = spawn();
    CompletableFuture<String> piped = new CompletableFuture<>();
    service.tell(
        context -> {
          context.after(ofSeconds(1), note("timer"));
          context.watch(watched, terminated -> note("terminated"));
          context.pipe(piped, (value, error) -> note(value));
          context.sleep(ofSeconds(2));
        });
    node.awaitIdle();
    service.tell(note("fills it"));

    resultOf(node.stop(watched));
    node.awaitIdle();
    piped.complete("piped");
    node.advance(ofSeconds(2));

    assertThat(seen.drain()).containsExactly("fills it", "terminated", "piped", "timer");
  }

  @Test
  void aNullMessageIsRefusedToItsSender() {
    Handle<Step> service = spawn();

    assertThatNullPointerException().isThrownBy(() -> service.tell(null));
    assertThatNullPointerException().isThrownBy(() -> service.send(null));
    service.tell(note("unharmed"));
    assertThat(seen.next()).isEqualTo("unharmed");
  }
}
