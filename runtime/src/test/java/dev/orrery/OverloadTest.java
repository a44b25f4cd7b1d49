package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.orrery.internal.node.LocalNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** A node under more work than it can do. These tests count; the benchmarks time. */
class OverloadTest extends OnTestNode {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private static void compute(long millis) {
    for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
      Thread.onSpinWait();
    }
  }

  @ParameterizedTest
  @EnumSource
  void anIdleServiceIsAnsweredLongBeforeBusyOnesHaveHadAWholeTurn(Where where) {
    try (Node real = Node.start()) {
      Spec<Step> spec = Step.SPEC.on(where.on(real));
      AtomicInteger handled = new AtomicInteger();
      AtomicBoolean done = new AtomicBoolean();
      Step work =
          new Step() {
            @Override
            public void run(ServiceContext<Step> context) {
              compute(2);
              handled.incrementAndGet();
              if (!done.get()) {
                context.self().tell(this);
              }
            }
          };
      try {
        upTo(2 * CORES).forEach(i -> real.spawn(spec).tell(work));
        eventually().until(() -> handled.get() > 10 * CORES);
        // From the ask to its turn, so that a stall of this thread does not count.
        CompletionStage<Integer> atItsTurn =
            real.spawn(spec).<Integer>ask(reply -> context -> reply.complete(handled.get()));
        int before = handled.get();
        assertThat(resultOf(atItsTurn) - before).isLessThan(200 * CORES);

        CompletableFuture<String> other = new CompletableFuture<>();
        Thread.startVirtualThread(() -> other.complete("ran"));
        assertThat(resultOf(other)).isEqualTo("ran");
        CompletionStage<String> unanswered = real.spawn(spec).ask(r -> Step.NOTHING, ofMillis(20));
        assertThat(failureOf(unanswered).reason()).isEqualTo(Reason.TIMEOUT);
      } finally {
        done.set(true);
      }
    }
  }

  @Test
  void callbacksThatNeverRunDryStarveNoSequentialService() {
    try (Node real = Node.start()) {
      Handle<Step> callee = real.spawn(Step.SPEC);
      AtomicInteger rounds = new AtomicInteger();
      AtomicBoolean done = new AtomicBoolean();
      Runnable askAgain =
          new Runnable() {
            @Override
            public void run() {
              compute(1);
              rounds.incrementAndGet();
              if (!done.get()) {
                CompletableFuture<Reply<String>> asked = new CompletableFuture<>();
                var unused =
                    callee
                        .<String>ask(
                            reply -> context -> asked.complete(reply), Duration.ofMinutes(1))
                        .thenRun(this);
                var unusedToo = asked.thenAccept(reply -> callee.tell(Step.answering(reply, "hi")));
              }
            }
          };
      try {
        // One carrier is left, as in a pod with one CPU.
        for (int i = 1; i < CORES; i++) {
          Thread.startVirtualThread(
              () -> {
                while (!done.get()) {
                  Thread.onSpinWait();
                }
              });
        }
        upTo(50).forEach(i -> askAgain.run());
        eventually().until(() -> rounds.get() > 200);

        Handle<Step> sequential = real.spawn(Step.SPEC.on(Dispatcher.sequential()));

        assertThat(resultOf(sequential.<String>ask(reply -> Step.answering(reply, "hi"))))
            .isEqualTo("hi");
      } finally {
        done.set(true);
      }
    }
  }

  @Test
  void aCallWhoseCallerHasGivenUpIsADeadLetterAndIsNotHandled() {
    Handle<Step> service = node.spawn(Step.SPEC.on(Dispatcher.sequential()).skipExpiredCalls());
    service.tell(context -> context.sleep(ofSeconds(10)));
    service.ask(reply -> note("expired"), ofSeconds(5));
    service.ask(reply -> note("in time"), ofSeconds(11));
    service.tell(note("told"));
    node.advance(ofSeconds(10));
    assertThat(seen.drain()).containsExactly("in time", "told");
    assertThat(deadReasons()).containsExactly(Reason.TIMEOUT);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 100, 1000})
  void atTenTimesItsRateAServiceStillGivesUsefulAnswers(int capacity) {
    startWith("orrery.node.dead-letters.log-per-second = 0");
    Handle<Step> service =
        node.spawn(Step.SPEC.on(Dispatcher.sequential()).mailbox(capacity).skipExpiredCalls());
    Function<Reply<String>, Step> tenMillis =
        reply ->
            context -> {
              context.sleep(ofMillis(10));
              reply.complete("done");
            };
    AtomicInteger useful = new AtomicInteger();
    for (int millis = 0; millis < 2000; millis++) {
      service.ask(tenMillis, ofMillis(200)).thenRun(useful::incrementAndGet);
      node.advance(ofMillis(1));
    }
    assertThat(useful).hasValueGreaterThan(200 * 8 / 10);
    node.advance(ofMillis(250));
    CompletionStage<String> afterwards = service.ask(tenMillis, ofMillis(11));
    node.advance(ofMillis(11));
    assertThat(resultOf(afterwards)).isEqualTo("done");
  }

  private record Order(String customer, List<byte[]> lines) {}

  @Test
  void deadLettersForASlowListenerAreBoundedInBytesAndTheRestAreCounted() {
    startWith("orrery.node.buffer-percent = 1");
    long budget = Runtime.getRuntime().maxMemory() / 100;
    int letters = (int) (2 * budget / 100_000);
    Topic<Order> nobody = node.topic(Key.of("nobody", Order.class));
    Order order = new Order("ada", List.of(new byte[50_000], new byte[50_000]));
    try (LogLines log = LogLines.capture()) {
      try (Stall stall = new Stall()) {
        node.onDeadLetter(letter -> stall.hold());
        nobody.publish(order);
        stall.awaitEntered();
        upTo(letters).forEach(i -> nobody.publish(order));
      }
      int heard = node.deadLetters().size() - 1;
      assertThat(heard * 100_000L).isBetween(budget / 2, budget);
      assertThat(log.with("missed " + (letters - heard) + ";")).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLogThatIsStuckHoldsUpNoSenderThatCausesDeadLetters(boolean isService) {
    Logger logger = (Logger) LoggerFactory.getLogger("dev.orrery.DeadLetter");
    Topic<Integer> nobody = node.topic(Key.of("nobody", Integer.class));
    Stall stall = new Stall();
    UnsynchronizedAppenderBase<ILoggingEvent> stuck =
        new UnsynchronizedAppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            stall.hold();
          }
        };
    stuck.start();
    logger.addAppender(stuck);
    try (stall) {
      Runnable flood =
          () -> {
            upTo(1000).forEach(nobody::publish);
            see("served");
          };
      if (isService) {
        spawn().tell(context -> flood.run());
      } else {
        Thread.ofPlatform().start(flood);
      }
      stall.awaitEntered();
      assertThat(seen.next()).isEqualTo("served");
    } finally {
      logger.detachAppender(stuck);
    }
    assertThat(node.deadLetters()).hasSize(1000);
  }

  @Test
  void manyLongBacklogsAreOneLineInTheLog() {
    try (LogLines log = LogLines.capture()) {
      List<Handle<Step>> services = upTo(100).stream().map(i -> spawn(Where.SEQUENTIAL)).toList();
      for (Handle<Step> service : services) {
        service.tell(context -> context.sleep(ofSeconds(1)));
      }
      upTo(1100).forEach(i -> services.forEach(service -> service.tell(Step.NOTHING)));
      eventually().until(() -> !log.with("that have grown").isEmpty());
      assertThat(log.with("has a backlog of")).hasSizeLessThanOrEqualTo(10);
      node.advance(ofSeconds(1));
    }
  }

  @Test
  void aNodeWhoseOwnWorkHasFailedFailsItsCallsAndStops() throws Exception {
    try (LogLines log = LogLines.capture();
        LocalNode real = (LocalNode) Node.start()) {
      CompletionStage<String> pending = real.spawn(Step.SPEC).ask(r -> Step.NOTHING, ofMinutes(10));
      real.health().fail(new OutOfMemoryError("as a test"));
      assertThat(failureOf(pending).reason()).isEqualTo(Reason.STOPPED);
      real.awaitTermination();
      eventually().until(() -> log.with("cannot go on").toString().contains("as a test"));
    }
  }
}
