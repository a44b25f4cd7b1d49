package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What becomes of messages while their service starts, or fails to. */
class StartingTest extends OnTestNode {
  private static final Key<Step> TYPE = Key.of("steps", Step.class);

  private final AtomicInteger failuresLeft = new AtomicInteger(Integer.MAX_VALUE);

  private Spec<Step> failingToStart() {
    return Spec.of(
        Step.class,
        () ->
            new Service<>() {
              @Override
              public void onStart(ServiceContext<Step> context) {
                if (failuresLeft.getAndDecrement() > 0) {
                  throw new IllegalStateException("no licence key");
                }
              }

              @Override
              public void receive(ServiceContext<Step> context, Step step) throws Exception {
                step.run(context);
              }
            });
  }

  private Handle<Step> entity(Spec<Step> spec) {
    return node.entities(TYPE, id -> spec, Hosting.anywhere()).get("a");
  }

  @Test
  void aCallThatWouldTimeOutFailsWithWhatOnStartThrew() {
    CompletionStage<String> answer = entity(failingToStart()).ask(reply -> Step.NOTHING);
    node.advance(ofSeconds(4));
    CallException failure = failureOf(answer);
    assertThat(failure.reason()).isEqualTo(Reason.FAILED);
    assertThat(failure.mayHaveArrived()).isFalse();
    assertThat(failure).hasMessageContaining("steps/a").hasMessageContaining("no licence key");
    assertThat(failure.getCause()).hasMessage("no licence key");
  }

  @Test
  void soDoesOneToAServiceThatStopsForIt() {
    Handle<Step> service = node.spawn(failingToStart().supervised(Supervision.stop()));
    node.awaitIdle();
    CallException failure = failureOf(service.ask(reply -> Step.NOTHING));
    assertThat(failure.reason()).isEqualTo(Reason.STOPPED);
    assertThat(failure).hasMessageContaining("no licence key");
  }

  @Test
  void messagesOutlastAFewFailedStartsInTheirOrder() {
    failuresLeft.set(3);
    Handle<Step> entity = entity(failingToStart());
    entity.tell(note(1));
    CompletionStage<String> answer = entity.ask(reply -> Step.answering(reply, "hi"));
    node.advance(ofMillis(15));
    entity.tell(note(2));
    node.advance(ofSeconds(1));
    assertThat(resultOf(answer)).isEqualTo("hi");
    assertThat(seen.drain()).containsExactly(1, 2);
  }

  @Test
  void theCapacityHoldsWhileStartsFail() {
    failuresLeft.set(2);
    Handle<Step> service = node.spawn(failingToStart().mailbox(3));
    for (int i : upTo(5)) {
      service.tell(note(i));
      node.awaitIdle();
    }
    CompletionStage<Void> sent = service.send(note(5));
    assertThat(deadReasons()).containsExactly(Reason.MAILBOX_FULL, Reason.MAILBOX_FULL);
    assertThat(sent).isNotDone();
    node.advance(ofSeconds(1));
    assertThat(seen.drain()).containsExactly(0, 1, 2, 5);
    resultOf(sent);
  }

  @Test
  void theCapacityHoldsWhileAnEntityIsBeingMade() {
    Queue<DeadLetter> refused = new ConcurrentLinkedQueue<>();
    node.onDeadLetter(refused::add);
    try (Stall stall = new Stall()) {
      Supplier<Service<Step>> slowFactory =
          () -> {
            stall.hold();
            return Step.SPEC.factory().get();
          };
      Handle<Step> entity = entity(Spec.of(Step.class, slowFactory).mailbox(1000));
      entity.tell(note(0));
      stall.awaitEntered();
      upTo(1500).forEach(i -> entity.tell(note(i + 1)));
      eventually().until(() -> refused.size() == 501);
    }
    assertThat(seen.drain()).isEqualTo(upTo(1000));
    assertThat(deadReasons()).hasSize(501).containsOnly(Reason.MAILBOX_FULL);
  }

  @Test
  void anEntityThatStopsAfterEachMessageHandlesALongBacklogInOrder() {
    Handle<Step> entity = entity(Step.SPEC);
    try (Stall stall = Stall.of(entity)) {
      for (int i : upTo(20_000)) {
        entity.tell(
            context -> {
              see(i);
              context.stop();
            });
      }
    }
    assertThat(seen.drain()).isEqualTo(upTo(20_000));
  }
}
