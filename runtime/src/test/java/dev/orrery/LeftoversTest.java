package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.settings;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.node.LocalNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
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
    // A caller can see its answer before the thread that gave it has tidied up.
    eventually().untilAsserted(() -> assertThat(timers()).isZero());
    eventually().untilAsserted(() -> assertThat(node.callCounts().pending()).isZero());
  }

  @Test
  void aBurstOfTimersGivesThoseNotCancelledInOrderAndLeavesNone() {
    List<Integer> fired = new CopyOnWriteArrayList<>();
    node.spawn(Step.SPEC)
        .tell(
            context -> {
              for (int i : upTo(5000)) {
                context.after(ofSeconds(1), unused -> fired.add(i));
                context.after(ofSeconds(1), unused -> fired.add(-1)).cancel();
              }
            });

    eventually().until(() -> fired.size() >= 5000 && timers() == 0);
    assertThat(fired).isEqualTo(upTo(5000));
  }

  @Test
  void blockedCallersAllResumeAndLeaveNoTimersWhileOthersAreStopped() {
    Handle<Step> callee = node.spawn(Step.SPEC);
    CountDownLatch finished = new CountDownLatch(50);
    for (int i = 0; i < 50; i++) {
      Handle<Step> stopped = node.spawn(Step.SPEC.on(Dispatcher.sequential()));
      stopped.tell(context -> call(callee, Integer.MAX_VALUE));
      node.spawn(Step.SPEC.on(Dispatcher.sequential()))
          .tell(
              context -> {
                call(callee, 100);
                context.await(node.stop(stopped));
                call(callee, 100);
                finished.countDown();
              });
    }

    eventually().until(() -> finished.getCount() == 0);
    eventually().untilAsserted(() -> assertThat(timers()).isZero());
  }

  private static void call(Handle<Step> callee, int times) {
    for (int i = 0; i < times && !Thread.currentThread().isInterrupted(); i++) {
      callee.<Integer>call(reply -> Step.answering(reply, 1), ofHours(1));
    }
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
