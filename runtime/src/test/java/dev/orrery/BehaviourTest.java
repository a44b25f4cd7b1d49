package dev.orrery;

import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Become, stash, pipe and adapters. */
class BehaviourTest extends OnTestNode {
  private static final Step OPEN =
      context -> {
        context.become((c, step) -> step.run(c));
        context.unstash();
      };

  /** Stashes everything until it gets {@link #OPEN}, or is told to stop. */
  private static final Spec<Step> SHUT =
      Spec.of(
          Step.class,
          () ->
              (context, step) -> {
                if (step.equals(OPEN)) {
                  step.run(context);
                } else {
                  context.stash(step);
                }
              });

  @Test
  void becomeTakesTheFollowingMessagesButNotOnStop() {
    Handle<Step> service = node.spawn(reporting("first"));
    service.tell(context -> context.become((c, step) -> see("second behaviour")));
    service.tell(note("first behaviour"));
    node.awaitIdle();
    node.stop(service);

    assertThat(seen.drain())
        .containsExactly("first starts", "second behaviour", "first stops: REQUESTED");
  }

  @ParameterizedTest
  @EnumSource
  void unstashedMessagesComeInOrderAheadOfTheMailbox(Where where) {
    Handle<Step> service = node.spawn(SHUT.on(where.on(node)));

    upTo(500).forEach(i -> service.tell(note(i)));
    service.tell(OPEN);
    service.tell(note(500));

    assertThat(seen.drain()).isEqualTo(upTo(501));
  }

  @Test
  void aFullStashRefusesTheMessageAndFailsItsCall() {
    startWith("orrery.node.stash-capacity = 2");
    Handle<Step> service = node.spawn(SHUT);
    service.tell(note(1));
    service.tell(note(2));

    assertThat(failureOf(service.ask(reply -> note(3))))
        .returns(Reason.BUFFER_FULL, CallException::reason)
        .hasMessageContaining("stash-capacity");
    service.tell(OPEN);
    assertThat(seen.drain()).containsExactly(1, 2);
  }

  @Test
  void aStashedCallIsAnsweredOrFailedWhenItsTurnComes() {
    Handle<Step> service = node.spawn(SHUT);
    CompletionStage<String> answered = service.ask(reply -> Step.answering(reply, "late"));
    CompletionStage<String> failed = service.ask(reply -> Step.throwing(new IOException()));

    service.tell(OPEN);

    assertThat(resultOf(answered)).isEqualTo("late");
    assertThat(failureOf(failed).reason()).isEqualTo(Reason.FAILED);
  }

  @Test
  void aStashedCallFailsAtOnceWhenTheServiceStops() {
    Handle<Step> service = node.spawn(SHUT);
    CompletionStage<String> call = service.ask(reply -> Step.NOTHING);
    node.awaitIdle();

    node.stop(service);

    assertThat(failureOf(call).reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void aPipeGivesTheValueOrTheUnwrappedErrorInTheServicesTurn() {
    CompletableFuture<String> good = new CompletableFuture<>();
    CompletableFuture<String> bad = new CompletableFuture<>();
    IOException failure = new IOException();
    node.spawn(Step.SPEC.on(Dispatcher.thread("piping")))
        .tell(
            context -> {
              Thread own = Thread.currentThread();
              context.pipe(
                  good, (value, error) -> note(own.equals(Thread.currentThread()) + value));
              context.pipe(bad.thenApply(String::length), (value, error) -> note(error));
            });
    node.awaitIdle();

    good.complete(" value");
    bad.completeExceptionally(failure);

    assertThat(seen.drain()).containsExactly("true value", failure);
  }

  @Test
  void aPipeToAStoppedServiceIsADeadLetter() {
    CompletableFuture<String> stage = new CompletableFuture<>();
    spawn()
        .tell(
            context -> {
              context.pipe(stage, (value, error) -> note(value));
              context.stop();
            });
    node.awaitIdle();

    stage.complete("unheard");

    assertThat(deadReasons()).containsExactly(Reason.STOPPED);
  }

  @Test
  void anAdapterIsOnePerTypeAndItsLatestFunctionTranslates() {
    Handle<Step> service = spawn();
    Handle<String> first = inside(service, c -> c.adapter(String.class, s -> note("old " + s)));
    Handle<String> second = inside(service, c -> c.adapter(String.class, s -> note("new " + s)));
    Handle<Integer> numbers = inside(service, c -> c.adapter(Integer.class, i -> note(i + 1)));

    first.tell("text");
    numbers.tell(1);

    assertThat(second).isEqualTo(first);
    assertThat(seen.drain()).containsExactly("new text", 2);
  }

  @Test
  void anAdapterThatThrowsFailsItsServiceAndNotTheSender() {
    Handle<Step> service = node.spawn(reporting("a").supervised(Supervision.stop()));
    Handle<String> adapter =
        inside(service, c -> c.adapter(String.class, text -> note(Integer.parseInt(text))));

    adapter.tell("not a number");

    assertThat(seen.drain()).containsExactly("a starts", "a stops: FAILURE");
    assertThat(node.watch(adapter).next().reason()).isEqualTo(Reason.STOPPED);
  }
}
