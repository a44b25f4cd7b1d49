package dev.orrery.internal.service;

import dev.orrery.CallException;
import dev.orrery.Reason;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.dispatch.Wait;
import dev.orrery.internal.message.CallStage;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a task on a virtual thread can do that a brief handler cannot: sleep, await and fork. */
final class Waits {
  private static final String AWAIT = "await";

  private final Timers timers;
  private final Callbacks callbacks;

  Waits(Timers timers, Callbacks callbacks) {
    this.timers = timers;
    this.callbacks = callbacks;
  }

  static boolean isInAwait(Turn task) {
    return AWAIT.equals(task.waitingFor());
  }

  void sleep(Cell<?> cell, Turn turn, Duration duration) {
    Alarm alarm = new Alarm(turn.newWait());
    if (duration.isPositive()) {
      timers.start(alarm, timers.now() + Timers.nanos(duration), cell.id());
    } else {
      alarm.expire();
    }
    if (!turn.await(alarm.wait, "sleep") || !alarm.rang || turn.isCancelled()) {
      timers.cancel(alarm);
      throw stopped(cell, "A sleep");
    }
  }

  static <T extends @Nullable Object> T await(Cell<?> cell, Turn turn, CompletionStage<T> stage) {
    Wait wait = turn.newWait();
    AtomicReference<@Nullable Supplier<T>> outcome = new AtomicReference<>();
    CallStage.observe(
        stage,
        result -> {
          outcome.set(result);
          wait.run();
        });
    boolean mayGoOn = turn.await(wait, AWAIT);
    Supplier<T> result = outcome.get();
    if (!mayGoOn || result == null || turn.isCancelled()) {
      throw stopped(cell, "An await");
    }
    try {
      return result.get();
    } catch (CompletionException e) {
      Throwable cause = CallStage.unwrap(e);
      if (cause instanceof Error error) {
        throw error;
      }
      throw cause instanceof RuntimeException unchecked
          ? unchecked
          : new CompletionException(UserCode.describe(cause), cause);
    }
  }

  <T extends @Nullable Object> CompletionStage<T> fork(
      Cell<?> cell, Tasks tasks, Turn starter, Callable<T> body) {
    CompletableFuture<T> stage = new CompletableFuture<>();
    tasks.startFork(
        starter,
        task -> {
          Throwable failure =
              cell.mayResume(task) && !task.isCancelled()
                  ? cell.setup.userCode().run(() -> completeLater(stage, body.call()))
                  : stopped(cell, "A fork");
          if (failure != null) {
            cell.failed(task, failure, null);
            callbacks.run(() -> stage.completeExceptionally(failure));
          }
        });
    return stage;
  }

  private <T extends @Nullable Object> void completeLater(CompletableFuture<T> stage, T value) {
    callbacks.run(() -> stage.complete(value));
  }

  /** A pause with nothing to wait for, so that a long loop starves no message and sees a stop. */
  static void letOthersRun(Cell<?> cell, Turn turn, String what) {
    cell.instance.letOtherTasksRun(turn);
    if (!cell.mayResume(turn) || turn.isCancelled()) {
      throw stopped(cell, what);
    }
  }

  static CallException stopped(Cell<?> cell, String what) {
    return new Failure(Reason.STOPPED, true, "the service was stopped, restarted or interrupted")
        .toException(what + " in " + cell.label());
  }

  private static final class Alarm extends Timer {
    final Wait wait;
    volatile boolean rang;

    Alarm(Wait wait) {
      this.wait = wait;
    }

    @Override
    protected void expire() {
      rang = true;
      wait.run();
    }

    @Override
    protected void abandon() {
      wait.run();
    }
  }
}
