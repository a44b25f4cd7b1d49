package dev.orrery.contract;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.orrery.CallException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits for what a node does, with patience enough for a loaded machine. */
final class Waiting {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A timeout that no test outlasts: a call that has it can only end for another reason. */
  static final Duration NEVER = Duration.ofHours(1);

  private Waiting() {}

  static ConditionFactory eventually() {
    return Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(PATIENCE);
  }

  static <T> T resultOf(CompletionStage<T> stage) {
    return stage.toCompletableFuture().copy().orTimeout(PATIENCE.toSeconds(), SECONDS).join();
  }

  static CallException failureOf(CompletionStage<?> stage) {
    Throwable thrown = catchThrowable(() -> resultOf(stage));
    assertThat(thrown).isInstanceOf(CompletionException.class);
    assertThat(thrown.getCause()).isInstanceOf(CallException.class);
    return (CallException) thrown.getCause();
  }

  static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
