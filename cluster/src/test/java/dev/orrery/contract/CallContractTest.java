package dev.orrery.contract;

import static dev.orrery.contract.Waiting.NEVER;
import static dev.orrery.contract.Waiting.eventually;
import static dev.orrery.contract.Waiting.failureOf;
import static dev.orrery.contract.Waiting.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.CallException;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.ServiceContext;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** Promises 5, 10 and 11: every call ends, what an exception becomes, and where user code runs. */
class CallContractTest extends Contract {
  private static CompletionStage<String> ask(Subject subject, Subject.Answering script) {
    return subject.handle.ask(subject.answer(script), NEVER);
  }

  private static CompletableFuture<Boolean> completesOnAVirtualThread(CompletionStage<?> stage) {
    CompletableFuture<Boolean> virtual = new CompletableFuture<>();
    stage.whenComplete((value, error) -> virtual.complete(Thread.currentThread().isVirtual()));
    return virtual;
  }

  @Test
  void theFirstAnswerWins() {
    CompletionStage<String> call =
        ask(
            subject(),
            (context, reply) -> {
              reply.complete("first");
              reply.complete("second");
            });

    assertThat(resultOf(call)).isEqualTo("first");
    eventually().until(() -> dead(Reason.LATE_REPLY).size() == 1);
  }

  @Test
  void anUnansweredCallTimesOutAndItsLateReplyIsADeadLetter() {
    Subject subject = subject();
    CompletableFuture<Reply<String>> kept = new CompletableFuture<>();

    CompletionStage<String> call =
        subject.handle.ask(
            subject.answer((context, reply) -> kept.complete(reply)), Duration.ofMillis(20));

    assertThat(failureOf(call))
        .returns(Reason.TIMEOUT, CallException::reason)
        .returns(true, CallException::mayHaveArrived);
    resultOf(kept).complete("late");
    eventually().until(() -> dead(Reason.LATE_REPLY).size() == 1);
  }

  @Test
  void aCallToAStoppedServiceFailsAtOnce() {
    Subject subject = subject();
    resultOf(home().stop(subject.own));

    assertThat(failureOf(ask(subject, (context, reply) -> reply.complete("never"))))
        .returns(Reason.STOPPED, CallException::reason)
        .returns(false, CallException::mayHaveArrived);
  }

  @Test
  void aCallQueuedBehindAStopFailsAtOnce() {
    Subject subject = subject();
    CompletionStage<String> call;
    try (Subject.Hold hold = subject.hold()) {
      subject.handle.tell(subject.run(ServiceContext::stop));
      call = ask(subject, (context, reply) -> reply.complete("never"));
    }

    assertThat(failureOf(call))
        .returns(Reason.STOPPED, CallException::reason)
        .returns(false, CallException::mayHaveArrived);
  }

  @Test
  void aCallFailsAtOnceWhenItsHandlerThrowsAndTheServiceGoesOn() {
    Subject subject = subject();

    CompletionStage<String> call =
        ask(
            subject,
            (context, reply) -> {
              throw new IOException("expected by the test");
            });

    assertThat(failureOf(call))
        .returns(Reason.FAILED, CallException::reason)
        .returns(true, CallException::mayHaveArrived)
        .hasMessageContaining("expected by the test");
    assertThat(resultOf(ask(subject, (context, reply) -> reply.complete("again"))))
        .isEqualTo("again");
  }

  @Test
  void anExceptionCrossesALinkOnlyAsText() {
    IOException failure = new IOException("the disk is full");

    CallException thrown = failureOf(ask(subject(), (context, reply) -> reply.fail(failure)));

    assertThat(thrown).hasMessageContainingAll("IOException", "the disk is full");
    assertThat(thrown.getCause()).isSameAs(distance == Distance.LOCAL ? failure : null);
  }

  @Test
  void stagesCompleteOnVirtualThreads() {
    Subject subject = subject(spec -> spec.mailbox(2));
    CompletableFuture<Boolean> answered;
    CompletableFuture<Boolean> failed;
    CompletableFuture<Boolean> sent;
    try (Subject.Hold hold = subject.hold()) {
      answered = completesOnAVirtualThread(ask(subject, (context, reply) -> reply.complete("")));
      failed = completesOnAVirtualThread(ask(subject, (c, reply) -> reply.fail(new Exception())));
      sent = completesOnAVirtualThread(subject.handle.send(Job.Note.of(1)));
    }

    assertThat(resultOf(answered)).as("an answer").isTrue();
    assertThat(resultOf(failed)).as("a failure").isTrue();
    assertThat(resultOf(sent)).as("a send").isTrue();
  }
}
