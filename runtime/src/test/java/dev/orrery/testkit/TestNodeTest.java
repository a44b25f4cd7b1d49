package dev.orrery.testkit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.Spec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TestNodeTest {
  record Quote(Reply<Long> reply) {}

  @AutoClose private final TestNode node = TestNode.start();

  private static TestNode impatient() {
    return TestNode.start(ConfigFactory.parseString("orrery.testkit.patience = 200ms"));
  }

  private Handle<Duration> sleeper(Handle<Duration> woke) {
    Service<Duration> sleeper =
        (context, duration) -> {
          context.sleep(duration);
          woke.tell(duration);
        };
    return node.spawn(Spec.of(Duration.class, () -> sleeper).on(Dispatcher.sequential()));
  }

  @Test
  void advanceFiresTheTimersThatHandlersStartOnTheWayEachAtItsOwnTime() {
    Probe<Instant> times = node.probe(Instant.class);
    Service<String> hourly =
        (context, tick) -> {
          times.handle().tell(context.clock().instant());
          context.after(ofHours(1), tick);
        };
    node.spawn(String.class, () -> hourly).tell("tick");

    node.advance(ofMinutes(150));

    List<Instant> seen = times.drain();
    Instant start = seen.getFirst();
    assertThat(seen).containsExactly(start, start.plus(ofHours(1)), start.plus(ofHours(2)));
  }

  @Test
  void aSleepingServiceIsIdleThoughMessagesWaitBehindIt() {
    Probe<Duration> woke = node.probe(Duration.class);
    Handle<Duration> sleeper = sleeper(woke.handle());
    sleeper.tell(ofHours(1));
    sleeper.tell(ofHours(2));
    woke.expectNone();

    node.advance(ofHours(3));

    assertThat(woke.drain()).containsExactly(ofHours(1), ofHours(2));
  }

  @Test
  @Timeout(60)
  void closeDoesNotWaitForAClockThatNobodyMoves() {
    CompletionStage<Long> call;
    try (TestNode patient =
        TestNode.start(ConfigFactory.parseString("orrery.node.shutdown-timeout = 1h"))) {
      Service<Quote> slow = (context, quote) -> context.sleep(ofHours(1));
      call =
          patient
              .spawn(Spec.of(Quote.class, () -> slow).on(Dispatcher.sequential()))
              .ask(Quote::new);
    }

    assertThat(call).failsWithin(ofSeconds(30));
  }

  @Test
  void aProbeStandsInForANamedCalleeAndIdlenessCoversTheStagesThatFollow() {
    Key<Quote> prices = Key.of("prices", Quote.class);
    Probe<Quote> supplier = node.probe(prices);
    Probe<Long> buyer = node.probe(Long.class);
    for (long price = 0; price < 200; price++) {
      node.lookup(prices).ask(Quote::new).thenAccept(buyer.handle()::tell);

      supplier.next().reply().complete(price);

      assertThat(buyer.drain()).containsExactly(price);
    }
  }

  @Test
  void itHostsSingletonsAndEntities() {
    Probe<String> heard = node.probe(String.class);
    Function<String, Spec<String>> echo =
        id -> Spec.of(String.class, () -> (context, text) -> heard.handle().tell(id + text));
    Key<String> one = Key.of("one", String.class);
    Key<String> many = Key.of("many", String.class);
    node.singleton(one, echo.apply("only"), Hosting.anywhere());
    node.entities(many, echo, Hosting.anywhere());

    node.lookup(one).tell("!");
    node.entities(many).get("ada").tell("?");

    assertThat(heard.drain()).containsExactlyInAnyOrder("only!", "ada?");
  }

  @Test
  void aFailedExpectationSaysWhatCameInstead() {
    Probe<Object> probe = node.probe(Object.class);
    probe.handle().tell("text");
    probe.handle().tell(42);

    assertThatExceptionOfType(AssertionError.class)
        .isThrownBy(() -> probe.expect(Integer.class))
        .withMessageContaining("expected the type Integer but got text");
    assertThatExceptionOfType(AssertionError.class)
        .isThrownBy(probe::expectNone)
        .withMessageContaining("[42]");
  }

  @Test
  void waitingInVainFailsAndNamesTheSetting() {
    CompletableFuture<Void> released = new CompletableFuture<>();
    try (TestNode hasty = impatient()) {
      assertThatExceptionOfType(AssertionError.class)
          .isThrownBy(hasty.probe(String.class)::next)
          .withMessageContaining("orrery.testkit.patience");

      hasty.spawn(String.class, () -> (context, message) -> released.join()).tell("blocks");

      assertThatExceptionOfType(AssertionError.class)
          .isThrownBy(hasty::awaitIdle)
          .withMessageContaining("orrery.testkit.patience");
      released.complete(null);
    }
  }

  @Test
  void theClockCannotGoBack() {
    assertThatIllegalArgumentException().isThrownBy(() -> node.advance(ofSeconds(-1)));
  }
}
