package dev.orrery;

import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CallTest extends OnTestNode {
  private static String callOn(Handle<Step> service) {
    return service.call(reply -> Step.answering(reply, "answer"));
  }

  @Test
  void aPipedStageAlsoServesListenersThatComeBeforeAndAfterItsAnswer() {
    Handle<Step> callee = spawn();
    Function<ServiceContext<Step>, CompletionStage<String>> askAndPipe =
        context -> {
          CompletionStage<String> stage = callee.ask(reply -> note(reply));
          context.pipe(stage, (answer, error) -> note("piped " + answer));
          return stage;
        };
    CompletionStage<String> early = inside(spawn(), askAndPipe);
    CompletionStage<Boolean> virtual = early.thenApply(x -> Thread.currentThread().isVirtual());
    CompletionStage<String> late = inside(spawn(), askAndPipe);

    for (Object reply : seen.drain()) {
      @SuppressWarnings("unchecked") // The callee noted only these.
      Reply<String> answerable = (Reply<String>) reply;
      answerable.complete("yes");
    }

    assertThat(seen.drain()).containsExactly("piped yes", "piped yes");
    assertThat(resultOf(virtual)).isTrue();
    assertThat(resultOf(late.thenApply(String::length))).isEqualTo(3);
  }

  @Test
  void anUnansweredCallEndsAfterFiveSeconds() {
    Handle<Step> service = spawn();
    CompletionStage<String> call = service.ask(reply -> Step.NOTHING);

    node.advance(ofMillis(4_999));
    assertThat(call).isNotDone();
    node.advance(ofMillis(1));
    assertThat(failureOf(call))
        .returns(Reason.TIMEOUT, CallException::reason)
        .returns(true, CallException::mayHaveArrived)
        .hasMessageContaining(service.toString());
  }

  @Test
  void theDefaultTimeoutIsASetting() {
    startWith("orrery.node.call-timeout = 1s");
    CompletionStage<String> call = spawn().ask(reply -> Step.NOTHING);

    node.advance(ofSeconds(1));
    assertThat(failureOf(call).reason()).isEqualTo(Reason.TIMEOUT);
  }

  @Test
  void aCallQueuedBehindAStopFailsAtOnce() {
    Handle<Step> service = spawn();
    CompletionStage<String> call;
    try (Stall stall = Stall.of(service)) {
      service.tell(ServiceContext::stop);
      call = service.ask(reply -> Step.answering(reply, "too late"));
    }

    assertThat(failureOf(call))
        .returns(Reason.STOPPED, CallException::reason)
        .returns(false, CallException::mayHaveArrived);
  }

  @Test
  void aReplyMayBeKeptAndAnsweredLaterFromAnyThread() {
    CompletableFuture<Reply<String>> kept = new CompletableFuture<>();
    CompletionStage<String> call = spawn().<String>ask(reply -> context -> kept.complete(reply));
    node.advance(ofSeconds(4));

    resultOf(kept).complete("first");
    resultOf(kept).complete("second");

    assertThat(resultOf(call)).isEqualTo("first");
    assertThat(deadReasons()).containsExactly(Reason.LATE_REPLY);
  }

  @Test
  void aLocalCallerGetsTheExceptionAsTheCause() {
    Handle<Step> service = spawn();
    IOException failure = new IOException("disk");

    assertThat(failureOf(service.ask(reply -> context -> reply.fail(failure))))
        .returns(Reason.FAILED, CallException::reason)
        .hasCauseReference(failure);
    assertThat(failureOf(service.ask(reply -> Step.throwing(failure))))
        .returns(Reason.FAILED, CallException::reason)
        .returns(true, CallException::mayHaveArrived)
        .hasCauseReference(failure);
  }

  @Test
  void anAnswerStandsThoughTheHandlerThrowsAfterIt() {
    String answer =
        spawn()
            .call(
                reply ->
                    context -> {
                      reply.complete("kept");
                      throw new IOException("afterwards");
                    });

    assertThat(answer).isEqualTo("kept");
    assertThat(deadReasons()).doesNotContain(Reason.LATE_REPLY);
  }

  @Test
  void whatTheRequestsFactoryThrowsGoesToTheCaller() {
    Handle<Step> service = spawn();
    RuntimeException failure = new IllegalArgumentException("no such amount");

    assertThatThrownBy(
            () ->
                service.ask(
                    reply -> {
                      throw failure;
                    }))
        .isSameAs(failure);
  }

  @ParameterizedTest
  @EnumSource(names = {"WORKERS", "EVENT_LOOP"})
  void aCallWhereNothingMayBlockThrowsAndSaysWhatToUse(Where where) {
    Handle<Step> callee = spawn();

    Throwable thrown =
        inside(spawn(where), context -> catchThrowable(() -> callee.call(reply -> note("sent"))));

    assertThat(thrown)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("ask", "sequential");
    seen.expectNone();
  }

  @ParameterizedTest
  @EnumSource(names = {"SEQUENTIAL", "REENTRANT", "THREAD"})
  void aCallReadsAsStraightCodeWhereBlockingIsAllowed(Where where) {
    Handle<Step> callee = spawn();

    spawn(where).tell(context -> see(callOn(callee)));

    assertThat(seen.next()).isEqualTo("answer");
  }

  @Test
  void anInterruptedCallerGetsAnExceptionAndKeepsItsFlag() {
    Handle<Step> silent = spawn();
    Thread caller =
        Thread.ofPlatform()
            .start(
                () -> {
                  see(catchThrowable(() -> silent.call(reply -> note("waiting"))));
                  see(Thread.currentThread().isInterrupted());
                });
    assertThat(seen.next()).isEqualTo("waiting");

    caller.interrupt();

    seen.expect(CallException.class);
    assertThat(seen.next()).isEqualTo(true);
  }
}
