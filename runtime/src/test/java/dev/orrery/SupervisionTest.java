package dev.orrery;

import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.testkit.Probe;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SupervisionTest extends OnTestNode {
  private static final Supervision AT_ONCE =
      Supervision.restart().backoff(Duration.ZERO, Duration.ZERO);

  private final Exception failure = new IOException("expected by the test");
  private final Step fail = Step.throwing(failure);

  private Handle<Step> started(String label, Supervision supervision) {
    Handle<Step> service = node.spawn(reporting(label).supervised(supervision));
    assertThat(seen.next()).isEqualTo(label + " starts");
    return service;
  }

  @ParameterizedTest
  @EnumSource
  void aRestartKeepsTheHandleTheNameAndTheRemainingMessages(Where where) {
    Key<Step> key = Key.of("restarting", Step.class);
    Handle<Step> service = node.spawn(reporting("a").named(key).on(where.on(node)));
    Probe<Terminated> watcher = node.watch(service);

    service.tell(fail);
    service.tell(note("queued"));
    node.lookup(key).tell(note("by name"));
    node.advance(ofMillis(10));

    assertThat(seen.drain())
        .containsExactly("a starts", "a stops: RESTART", "a starts", "queued", "by name");
    watcher.expectNone();
  }

  @Test
  void aRestartStartsAFreshInstanceWithItsFirstBehaviour() {
    AtomicInteger instances = new AtomicInteger();
    Handle<Step> service =
        node.spawn(
            Step.class,
            () -> {
              int instance = instances.incrementAndGet();
              return (context, step) -> {
                see(instance);
                step.run(context);
              };
            });

    service.tell(context -> context.become((c, step) -> step.run(c)));
    service.tell(fail);
    service.tell(Step.NOTHING);
    node.advance(ofMillis(10));

    assertThat(seen.drain()).containsExactly(1, 2);
  }

  @Test
  void aRestartDropsTimersAndWatches() {
    Handle<Step> watched = spawn();
    Handle<Step> service = node.spawn(Step.SPEC.supervised(AT_ONCE));
    service.tell(
        context -> {
          context.after(Duration.ZERO, note("queued timer"));
          context.every(ofSeconds(1), note("timer"));
          context.whenIdle(ofSeconds(1), note("idle"));
          context.watch(watched, terminated -> note("watch"));
          throw failure;
        });
    node.awaitIdle();

    node.stop(watched);
    node.advance(ofHours(1));

    seen.expectNone();
  }

  @Test
  void anOutcomePipedBeforeARestartIsHandledOrReported() {
    CompletableFuture<String> stage = new CompletableFuture<>();
    Handle<Step> service = node.spawn(Step.SPEC.supervised(AT_ONCE));
    service.tell(context -> context.pipe(stage, (value, error) -> note(value)));
    service.tell(fail);
    node.awaitIdle();
    int before = node.deadLetters().size();

    stage.complete("outcome");

    assertThat(seen.drain().size() + node.deadLetters().size() - before).isOne();
  }

  @Test
  void aRestartReturnsTheStashAheadOfTheMailbox() {
    Handle<Step> service = spawn();
    service.tell(context -> context.stash(note("stashed 1")));
    service.tell(context -> context.stash(note("stashed 2")));
    service.tell(fail);
    service.tell(note("queued"));

    node.advance(ofMillis(10));

    assertThat(seen.drain()).containsExactly("stashed 1", "stashed 2", "queued");
  }

  @Test
  void aRestartStopsTheChildrenFirst() {
    Handle<Step> parent = started("parent", AT_ONCE);
    parent.tell(context -> context.spawn(reporting("child")));
    assertThat(seen.next()).isEqualTo("child starts");

    parent.tell(fail);

    assertThat(seen.drain())
        .containsExactly("child stops: REQUESTED", "parent stops: RESTART", "parent starts");
  }

  @Test
  void thePauseDoublesUpToTheLongest() {
    Handle<Step> service = started("a", Supervision.restart().backoff(ofSeconds(1), ofSeconds(5)));
    for (int pauseSeconds : new int[] {1, 2, 4, 5, 5}) {
      service.tell(fail);

      node.advance(ofSeconds(pauseSeconds).minusMillis(1));
      assertThat(seen.drain()).containsExactly("a stops: RESTART");
      node.advance(ofMillis(1));
      assertThat(seen.drain()).containsExactly("a starts");
    }
  }

  @Test
  void byDefaultTheEleventhFailureInAMinuteStopsTheService() {
    Handle<Step> service = started("a", Supervision.restart());
    upTo(11).forEach(i -> service.tell(fail));
    service.tell(note("never"));

    node.advance(ofMinutes(1));

    assertThat(seen.drain()).hasSize(21).endsWith("a starts", "a stops: FAILURE");
    assertThat(deadReasons()).containsOnlyOnce(Reason.STOPPED);
  }

  @Test
  void theCountOfFailuresStartsAfreshAfterItsWindow() {
    Handle<Step> service = started("a", AT_ONCE.limit(1, ofSeconds(10)));
    service.tell(fail);
    node.advance(ofSeconds(11));
    service.tell(fail);
    service.tell(fail);

    assertThat(seen.drain())
        .containsExactly(
            "a stops: RESTART", "a starts", "a stops: RESTART", "a starts", "a stops: FAILURE");
  }

  @Test
  void aStopDuringThePauseEndsTheServiceAtOnce() {
    Handle<Step> service = started("a", Supervision.restart().backoff(ofHours(1), ofHours(1)));
    service.tell(fail);
    node.awaitIdle();

    Outcomes.resultOf(node.stop(service));
    node.advance(ofHours(2));

    assertThat(seen.drain()).containsExactly("a stops: RESTART");
  }

  @Test
  void theFirstRuleThatMatchesTheExceptionDecides() {
    Handle<Step> service =
        started(
            "a",
            AT_ONCE
                .on(NumberFormatException.class, Supervision.resume())
                .on(IllegalArgumentException.class, Supervision.stop()));

    service.tell(Step.throwing(new NumberFormatException()));
    service.tell(note("resumed"));
    service.tell(fail);
    service.tell(Step.throwing(new IllegalArgumentException()));

    assertThat(seen.drain())
        .containsExactly("resumed", "a stops: RESTART", "a starts", "a stops: FAILURE");
  }

  @Test
  void escalationStopsTheChildAndFailsItsParentWithTheSameException() {
    Handle<Step> parent = started("parent", AT_ONCE.on(IOException.class, Supervision.stop()));

    parent.tell(
        context -> context.spawn(reporting("child").supervised(Supervision.escalate())).tell(fail));

    assertThat(seen.drain())
        .containsExactly("child starts", "child stops: FAILURE", "parent stops: FAILURE");
  }

  @Test
  void childrenThatEscalateTogetherRestartTheirParentOnce() {
    Handle<Step> parent = started("parent", AT_ONCE);

    parent.tell(
        context -> {
          for (int i = 0; i < 3; i++) {
            Handle<Step> child = context.spawn(Step.SPEC.supervised(Supervision.escalate()));
            Outcomes.failureOf(child.ask(reply -> fail));
          }
        });

    assertThat(seen.drain()).containsExactly("parent stops: RESTART", "parent starts");
  }

  @Test
  void aFailureIsLoggedEvenIfTheServiceWasBeingStopped() {
    Handle<Step> service = spawn(Where.SEQUENTIAL);
    try (LogLines log = LogLines.capture()) {
      try (Stall stall = new Stall()) {
        service.tell(
            context -> {
              stall.hold();
              throw new ArithmeticException("a real bug");
            });
        stall.awaitEntered();
        node.stop(service);
      }
      node.awaitIdle();

      assertThat(log.with("a real bug")).singleElement().asString().doesNotStartWith("DEBUG");
    }
  }

  @Test
  void escalationWithoutAParentStopsTheService() {
    started("a", Supervision.escalate()).tell(fail);

    assertThat(seen.drain()).containsExactly("a stops: FAILURE");
  }

  @ParameterizedTest
  @EnumSource
  void anErrorIsSupervisedLikeAnException(Where where) {
    Handle<Step> service = node.spawn(Step.SPEC.on(where.on(node)).supervised(AT_ONCE));

    service.tell(
        context -> {
          throw new StackOverflowError("expected by the test");
        });
    service.tell(note("goes on"));

    assertThat(seen.next()).isEqualTo("goes on");
  }

  @Test
  void aFailedStartIsRetriedAndOnStopLearnsWhy() {
    AtomicInteger starts = new AtomicInteger();
    Service<Step> shaky =
        new Service<>() {
          @Override
          public void onStart(ServiceContext<Step> context) throws Exception {
            if (starts.incrementAndGet() == 1) {
              throw failure;
            }
          }

          @Override
          public void receive(ServiceContext<Step> context, Step step) throws Exception {
            step.run(context);
          }

          @Override
          public void onStop(ServiceContext<Step> context) {
            context.failure().ifPresent(cause -> see(cause));
            throw new IllegalStateException("only logged");
          }
        };
    node.spawn(Step.class, () -> shaky).tell(note("handled"));
    node.advance(ofMillis(10));
    assertThat(seen.drain()).containsExactly(failure, "handled");

    starts.set(0);
    Handle<Step> resuming =
        node.spawn(Spec.of(Step.class, () -> shaky).supervised(Supervision.resume()));
    assertThat(node.watch(resuming).next().reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void aFactoryThatThrowsAtARestartIsRetried() {
    AtomicInteger made = new AtomicInteger();
    Handle<Step> service =
        node.spawn(
            Step.class,
            () -> {
              if (made.incrementAndGet() == 2) {
                throw new IllegalStateException("expected by the test");
              }
              return (context, step) -> step.run(context);
            });

    service.tell(fail);
    service.tell(note("third instance"));
    node.advance(ofSeconds(1));

    assertThat(seen.drain()).containsExactly("third instance");
    assertThat(made).hasValue(3);
  }

  @Test
  void eachRuleCountsItsOwnRestarts() {
    Supervision twice = Supervision.restart().limit(2, ofMinutes(1));
    Handle<Step> service =
        node.spawn(
            reporting("it")
                .supervised(
                    twice
                        .on(IllegalStateException.class, twice)
                        .on(ArithmeticException.class, twice)));
    for (int i = 0; i < 2; i++) {
      service.tell(Step.throwing(new IllegalStateException()));
      service.tell(Step.throwing(new ArithmeticException()));
      service.tell(Step.throwing(new Exception()));
    }
    node.advance(ofSeconds(1));
    assertThat(seen.drain()).doesNotContain("it stops: FAILURE");
    service.tell(Step.throwing(new ArithmeticException()));
    assertThat(seen.drain()).containsExactly("it stops: FAILURE");
  }
}
