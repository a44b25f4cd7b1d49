package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.settings;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.node.LocalNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What has ended leaves nothing behind in the node. */
class LeftoversTest {
  @AutoClose private final LocalNode node = LocalNode.start(settings(""), null);

  private int timers() {
    return node.timers().pending();
  }

  @Test
  void aHundredThousandFinishedCallsLeaveNoTimers() {
    Handle<Step> service = node.spawn(Step.SPEC);
    List<CompletionStage<Integer>> calls;
    try (Stall stall = Stall.of(service)) {
      calls =
          upTo(100_000).stream()
              .map(i -> service.<Integer>ask(reply -> Step.answering(reply, i), ofHours(1)))
              .toList();
      assertThat(timers()).isEqualTo(100_000);
    }

    assertThat(calls.stream().map(Outcomes::resultOf).toList()).isEqualTo(upTo(100_000));
    assertThat(timers()).isZero();
    assertThat(node.callCounts().pending()).isZero();
  }

  @Test
  void aStoppedServiceLeavesNoTimersAndNoChildren() {
    Handle<Step> service = node.spawn(Step.SPEC.on(Dispatcher.sequential()));
    CompletableFuture<Void> started = new CompletableFuture<>();
    service.tell(
        context -> {
          context.after(ofHours(1), Step.NOTHING);
          context.every(ofHours(1), Step.NOTHING);
          context.whenIdle(ofHours(1), Step.NOTHING);
          context.spawn(Step.SPEC);
          context.fork(() -> context.sleep(ofHours(1)));
          started.complete(null);
          context.sleep(ofHours(1));
        });
    resultOf(started);
    eventually().until(() -> timers() == 5);

    resultOf(node.stop(service));

    assertThat(timers()).isZero();
    assertThat(node.registry().residents(0)).isEmpty();
  }
}
