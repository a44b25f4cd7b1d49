package dev.orrery;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits for what a node does, with patience enough for a loaded machine. */
final class Outcomes {
  private Outcomes() {}

  /** These settings over the system properties, so that {@code -Dorrery.node.workers} applies. */
  static Config settings(String hocon) {
    return ConfigFactory.parseString(hocon)
        .withFallback(ConfigFactory.parseString("orrery.testkit.patience = 30s"))
        .withFallback(ConfigFactory.load());
  }

  static ConditionFactory eventually() {
    return Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(30, SECONDS);
  }

  static <T> T resultOf(CompletionStage<T> stage) {
    return stage.toCompletableFuture().copy().orTimeout(30, SECONDS).join();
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
