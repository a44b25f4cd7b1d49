package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SequentialTest extends OnTestNode {
  private Step nap(String label, int seconds) {
    return context -> {
      see(label + " sleeps");
      context.sleep(ofSeconds(seconds));
      see(label + " wakes");
    };
  }

  /** Calls along the route, and answers with what came back: "end", or the failure. */
  private static Step relay(List<Handle<Step>> route, Reply<Object> reply) {
    return context -> {
      if (route.isEmpty()) {
        reply.complete("end");
        return;
      }
      try {
        reply.complete(route.getFirst().call(next -> relay(route.subList(1, route.size()), next)));
      } catch (CallException e) {
        reply.complete(e);
      }
    };
  }

  @Test
  void anExclusiveServiceHandlesNothingElseWhileItWaits() {
    Handle<Step> service = spawn(Where.SEQUENTIAL);
    service.tell(nap("a", 2));
    service.tell(nap("b", 1));

    node.advance(ofSeconds(3));

    assertThat(seen.drain()).containsExactly("a sleeps", "a wakes", "b sleeps", "b wakes");
  }

  @Test
  void aReentrantServiceGivesEachMessageATask() {
    Handle<Step> service = spawn(Where.REENTRANT);
    service.tell(nap("a", 2));
    service.tell(nap("b", 1));

    node.advance(ofSeconds(2));

    assertThat(seen.drain()).containsExactly("a sleeps", "b sleeps", "b wakes", "a wakes");
  }

  @Test
  void aCycleFailsAtOnceAndNamesItsServices() {
    Handle<Step> a = spawn(Where.SEQUENTIAL);
    Handle<Step> b = spawn(Where.SEQUENTIAL);
    Handle<Step> c = spawn(Where.SEQUENTIAL);

    Object outcome = resultOf(a.ask(reply -> relay(List.of(b, c, a), reply)));

    assertThat((CallException) outcome)
        .returns(Reason.CYCLE, CallException::reason)
        .returns(false, CallException::mayHaveArrived)
        .hasMessageContainingAll(a.toString(), b.toString(), c.toString());
  }

  @Test
  void callingItselfIsACycleEvenByName() {
    Key<Step> key = Key.of("itself", Step.class);
    Handle<Step> service = node.spawn(Step.SPEC.named(key).on(Dispatcher.sequential()));

    Object outcome = resultOf(service.ask(reply -> relay(List.of(node.lookup(key)), reply)));

    assertThat((CallException) outcome).returns(Reason.CYCLE, CallException::reason);
  }

  @Test
  void aReentrantServiceMayBeCalledBack() {
    Handle<Step> a = spawn(Where.REENTRANT);
    Handle<Step> b = spawn(Where.SEQUENTIAL);

    Object outcome = resultOf(a.ask(reply -> relay(List.of(b, a, a), reply)));

    assertThat(outcome).isEqualTo("end");
  }

  @Test
  void callingBackAServiceThatHasHadItsAnswerIsNoCycle() {
    Handle<Step> a = spawn(Where.SEQUENTIAL);
    Handle<Step> b = spawn(Where.SEQUENTIAL);
    for (int round = 0; round < 200; round++) {
      a.tell(
          context ->
              b.<String>call(
                  reply ->
                      c -> {
                        reply.complete("answered");
                        see(a.<String>call(back -> Step.answering(back, "called back")));
                      }));

      assertThat(seen.next()).isEqualTo("called back");
    }
  }

  @Test
  void anIdleServiceHoldsNoThread() {
    Thread thread = inside(spawn(Where.SEQUENTIAL), context -> Thread.currentThread());

    assertThat(thread.isVirtual()).isTrue();
    eventually().until(() -> !thread.isAlive());
  }

  @Test
  void aHundredThousandServicesSleepAtOnce() {
    AtomicInteger asleep = new AtomicInteger();
    Step sleep =
        context -> {
          asleep.incrementAndGet();
          context.sleep(ofHours(1));
          asleep.decrementAndGet();
        };
    for (int i = 0; i < 100_000; i++) {
      spawn(Where.SEQUENTIAL).tell(sleep);
    }

    node.advance(ofHours(1).minusMillis(1));
    assertThat(asleep).hasValue(100_000);
    node.advance(ofMillis(1));
    assertThat(asleep).hasValue(0);
  }

  @Test
  void aFloodWaitsInTheMailboxInsteadOfBecomingTasks() {
    startWith("orrery.node.max-tasks = 8");
    Handle<Step> service = spawn(Where.REENTRANT);
    for (int i : upTo(20)) {
      service.tell(
          context -> {
            see(i);
            context.sleep(ofSeconds(1));
          });
    }

    assertThat(seen.drain()).isEqualTo(upTo(8));
    node.advance(ofSeconds(1));
    assertThat(seen.drain()).isEqualTo(upTo(16).subList(8, 16));
    node.advance(ofSeconds(2));
    assertThat(seen.drain()).isEqualTo(upTo(20).subList(16, 20));
  }

  @ParameterizedTest
  @EnumSource(names = {"SEQUENTIAL", "REENTRANT"})
  void stoppingAWaitingServiceFailsItsCallerWithoutTheClockMoving(Where where) {
    Handle<Step> silent = spawn();
    List<Step> waits =
        List.of(
            context -> context.sleep(ofHours(1)),
            context -> context.await(new CompletableFuture<>()),
            context -> silent.call(reply -> Step.NOTHING));
    for (Step wait : waits) {
      Handle<Step> service = spawn(where);
      CompletionStage<String> call = service.ask(reply -> wait);
      node.awaitIdle();

      resultOf(node.stop(service));

      assertThat(failureOf(call))
          .returns(Reason.STOPPED, CallException::reason)
          .returns(true, CallException::mayHaveArrived);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SEQUENTIAL", "REENTRANT"})
  void aStopInterruptsATaskThatBlocksInTheJdk(Where where) {
    Handle<Step> service = spawn(where);
    CompletionStage<String> call =
        service.ask(
            reply ->
                context -> {
                  see("blocks");
                  new CountDownLatch(1).await();
                });
    seen.next();

    resultOf(node.stop(service));

    assertThat(failureOf(call).reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void awaitGivesTheValueOrThrowsTheFailure() {
    CompletableFuture<String> later = new CompletableFuture<>();
    RuntimeException unchecked = new IllegalArgumentException();
    IOException checked = new IOException();
    spawn(Where.SEQUENTIAL)
        .tell(
            context -> {
              see(context.await(later));
              see(catchThrowable(() -> context.await(CompletableFuture.failedStage(unchecked))));
              see(catchThrowable(() -> context.await(CompletableFuture.failedStage(checked))));
            });
    seen.expectNone();

    later.complete("value");

    assertThat(seen.next()).isEqualTo("value");
    assertThat(seen.next()).isSameAs(unchecked);
    assertThat(seen.expect(CompletionException.class).getCause()).isSameAs(checked);
  }

  @ParameterizedTest
  @EnumSource(names = {"WORKERS", "THREAD", "EVENT_LOOP"})
  void waitingNeedsASequentialDispatcher(Where where) {
    spawn(where)
        .tell(
            context -> {
              see(catchThrowable(() -> context.sleep(ofSeconds(1))));
              see(catchThrowable(() -> context.await(new CompletableFuture<>())));
              see(catchThrowable(() -> context.fork(() -> {})));
            });

    for (int i = 0; i < 3; i++) {
      assertThat(seen.expect(IllegalStateException.class)).hasMessageContaining("sequential");
    }
  }
}
