package dev.orrery;

import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.testkit.Probe;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class DeadLetterTest extends OnTestNode {
  private <M> Handle<M> stopped(Class<M> protocol) {
    Handle<M> service = node.probe(protocol).handle();
    resultOf(node.stop(service));
    return service;
  }

  @Test
  void aDeadLetterSaysWhatWhereWhyAndWhen() {
    Handle<String> gone = stopped(String.class);
    node.advance(ofSeconds(90));
    Instant now = inside(spawn(), context -> context.clock().instant());

    gone.tell("lost");

    DeadLetter letter = node.deadLetters().getFirst();
    assertThat(letter.message()).contains("lost");
    assertThat(letter.detail()).contains("stopped");
    assertThat(letter)
        .returns(gone.toString(), DeadLetter::recipient)
        .returns(Reason.STOPPED, DeadLetter::reason)
        .returns(false, DeadLetter::mayHaveArrived)
        .returns(now, DeadLetter::time);
  }

  @Test
  void listenersHearOfEachInOrderUntilTheyLeaveWhateverAnotherThrows() {
    Handle<Integer> gone = stopped(Integer.class);
    node.onDeadLetter(
        letter -> {
          throw new IllegalStateException("expected by the test");
        });
    Registration listening = node.onDeadLetter(letter -> see(letter.message().orElseThrow()));

    upTo(50).forEach(gone::tell);
    assertThat(seen.drain()).isEqualTo(upTo(50));

    listening.close();
    gone.tell(50);
    seen.expectNone();
  }

  @Test
  void aListenerThatForwardsToAStoppedServiceDoesNotLoop() {
    Probe<DeadLetter> auditor = node.probe(DeadLetter.class);
    node.onDeadLetter(auditor.handle()::tell);
    resultOf(node.stop(auditor.handle()));

    stopped(String.class).tell("lost");

    assertThat(node.deadLetters()).hasSizeBetween(1, 2);
  }

  @Test
  void aFloodIsLoggedWithARateLimitAndTheRestIsCounted() {
    Handle<Integer> gone = stopped(Integer.class);
    try (LogLines log = LogLines.capture()) {
      upTo(1000).forEach(gone::tell);
      node.awaitIdle();
      assertThat(log.with("Dead letter")).hasSize(5);

      node.advance(ofSeconds(1));
      gone.tell(1000);
      node.awaitIdle();

      assertThat(log.with("Dead letter")).hasSize(6).last().asString().contains("995");
      assertThat(node.deadLetters()).hasSize(1001);
    }
  }

  @Test
  void whatIsSentToAClosedNodeIsInTheLogBeforeItsSenderCanExit() {
    Handle<Integer> gone = stopped(Integer.class);
    node.close();
    try (LogLines log = LogLines.capture()) {
      gone.tell(1);

      assertThat(log.with("Dead letter")).hasSize(1);
    }
  }
}
