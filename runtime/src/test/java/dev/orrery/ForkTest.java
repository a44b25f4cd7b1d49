package dev.orrery;

import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ForkTest extends OnTestNode {
  private int counter;

  @Test
  void aForkedTaskStartsWhenItsParentEndsAndLetsMessagesInWhileItWaits() {
    Handle<Step> service = spawn(Where.SEQUENTIAL);
    service.tell(
        context -> {
          context.fork(
              () -> {
                see("fork starts");
                context.sleep(ofSeconds(1));
                see("fork ends");
              });
          see("handler ends");
        });
    node.awaitIdle();
    service.tell(note("message"));
    node.advance(ofSeconds(1));

    assertThat(seen.drain()).containsExactly("handler ends", "fork starts", "message", "fork ends");
  }

  @ParameterizedTest
  @EnumSource(names = {"SEQUENTIAL", "REENTRANT"})
  void aHandlerAwaitsForksThatWaitSideBySide(Where where) {
    spawn(where)
        .tell(
            context -> {
              var forks =
                  upTo(3).stream().map(i -> context.fork(() -> slowly(context, i))).toList();
              see(forks.stream().map(context::await).toList());
            });

    node.advance(ofSeconds(1));

    assertThat(seen.drain()).containsExactly(upTo(3));
  }

  private static int slowly(ServiceContext<Step> context, int value) {
    context.sleep(ofSeconds(1));
    return value;
  }

  @ParameterizedTest
  @EnumSource(names = {"SEQUENTIAL", "REENTRANT"})
  @SuppressWarnings("ThreadPriorityCheck") // It invites the race that must not happen.
  void tasksTakeTurnsOnlyWhereTheyWait(Where where) {
    Handle<Step> echo = spawn();
    Handle<Step> service = spawn(where);
    for (int task = 0; task < 50; task++) {
      service.tell(
          context ->
              context.fork(
                  () -> {
                    for (int i = 0; i < 100; i++) {
                      int one = echo.call(reply -> Step.answering(reply, 1));
                      int before = counter;
                      Thread.yield();
                      counter = before + one;
                    }
                  }));
    }
    node.awaitIdle();

    int total = inside(service, context -> counter);
    assertThat(total).isEqualTo(5_000);
  }

  @Test
  void whatAForkThrowsFailsItsStageAndGoesToSupervision() {
    RuntimeException failure = new IllegalStateException("expected by the test");
    Runnable failing =
        () -> {
          throw failure;
        };
    Handle<Step> service = node.spawn(reporting("a").on(Dispatcher.sequential()));

    CompletionStage<Void> fork = inside(service, context -> context.fork(failing));

    assertThatThrownBy(() -> resultOf(fork)).rootCause().isSameAs(failure);
    assertThat(seen.drain()).containsExactly("a starts", "a stops: RESTART");
  }

  @Test
  void aRestartEndsTheWaitingTasksBeforeOnStop() {
    Handle<Step> service = node.spawn(reporting("a").on(Dispatcher.reentrant()));
    CompletionStage<String> waiting =
        service.ask(
            reply ->
                context -> {
                  try {
                    context.sleep(ofHours(1));
                  } finally {
                    see("task ends");
                  }
                });

    service.tell(Step.throwing(new IllegalStateException("expected by the test")));
    node.advance(ofSeconds(1));

    assertThat(failureOf(waiting).reason()).isEqualTo(Reason.STOPPED);
    assertThat(seen.drain())
        .containsExactly("a starts", "task ends", "a stops: RESTART", "a starts");
  }

  @Test
  void aForkThatNeverStartedFailsWhenItsServiceStops() {
    CompletionStage<Void> fork =
        inside(
            spawn(Where.SEQUENTIAL),
            context -> {
              CompletionStage<Void> forked = context.fork(() -> context.sleep(ofHours(1)));
              context.stop();
              return forked;
            });

    assertThat(failureOf(fork).reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void forksAreBounded() {
    startWith("orrery.node.max-tasks = 4");
    Handle<Step> service = spawn(Where.SEQUENTIAL);
    Step fork = context -> context.fork(() -> context.sleep(ofSeconds(1)));
    upTo(4).forEach(i -> service.tell(fork));

    service.tell(context -> see(catchThrowable(() -> fork.run(context))));
    assertThat(seen.expect(IllegalStateException.class)).hasMessageContaining("max-tasks");

    node.advance(ofSeconds(1));
    service.tell(context -> context.fork(() -> see("room again")));
    assertThat(seen.next()).isEqualTo("room again");
  }
}
