package dev.orrery;

import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.internal.remote.NoNetwork;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class TimerTest extends OnTestNode {
  @Test
  void aTimerFiresAtItsTimeAndNotBefore() {
    Handle<Step> service = spawn();
    for (Duration delay : new Duration[] {ofMillis(1), ofMillis(256), ofHours(1), ofDays(400)}) {
      service.tell(context -> context.after(delay, note(delay)));

      node.advance(delay.minusNanos(1));
      seen.expectNone();
      node.advance(ofNanos(1));
      assertThat(seen.drain()).containsExactly(delay);
    }
  }

  @Test
  void aTimerStartedBetweenTicksIsNeverEarly() {
    node.advance(ofNanos(700_000));
    spawn().tell(context -> context.after(ofMillis(2), note("due")));

    node.advance(ofMillis(2).minusNanos(1));
    seen.expectNone();
    node.advance(ofMillis(1));
    assertThat(seen.drain()).containsExactly("due");
  }

  @Test
  void aDelayOfZeroOrLessNeedsNoTick() {
    spawn()
        .tell(
            context -> {
              context.after(Duration.ZERO, note("zero"));
              context.after(ofSeconds(-1), note("past"));
            });

    assertThat(seen.drain()).containsExactly("zero", "past");
  }

  @Test
  void aDelayTooLongForNanosecondsNeverFires() {
    spawn()
        .tell(
            context -> {
              context.after(ChronoUnit.FOREVER.getDuration(), note("for ever"));
              context.after(ofNanos(Long.MAX_VALUE), note("centuries"));
              see("started");
            });

    node.advance(ofDays(365));
    assertThat(seen.drain()).containsExactly("started");
  }

  @Test
  void timersFireInTheOrderOfTheirTimes() {
    spawn()
        .tell(
            context ->
                upTo(500).reversed().forEach(i -> context.after(ofMillis(1 + 97L * i), note(i))));

    node.advance(ofHours(1));
    assertThat(seen.drain()).isEqualTo(upTo(500));
  }

  @Test
  void aRepeatingTimerTicksOncePerPeriodUntilAnyThreadCancelsIt() {
    Scheduled timer = inside(spawn(), context -> context.every(ofSeconds(1), note("tick")));

    node.advance(ofMillis(10_500));
    assertThat(seen.drain()).hasSize(10);

    timer.cancel();
    timer.cancel();
    node.advance(ofSeconds(10));
    seen.expectNone();
  }

  @Test
  void ticksThatFallDueWhileOneIsWaitingAreSkipped() {
    spawn(Where.SEQUENTIAL)
        .tell(
            context -> {
              context.every(ofSeconds(1), note("tick"));
              context.sleep(ofMillis(60_500));
            });

    node.advance(ofMillis(60_500));
    assertThat(seen.drain()).containsExactly("tick");
    node.advance(ofSeconds(3));
    assertThat(seen.drain()).hasSize(3);
  }

  @Test
  void aRepeatingTimerAfterALongPauseGivesOneTickAndNotABurst() {
    AtomicLong nanos = new AtomicLong();
    AtomicInteger ticks = new AtomicInteger();
    Queue<Runnable> turns = new ArrayDeque<>();
    LocalNode paused =
        LocalNode.simulated(
            Outcomes.settings(""),
            new NodeId("paused", 1),
            nanos::get,
            turns::add,
            new NoNetwork());
    Consumer<Duration> jump =
        pause -> {
          nanos.addAndGet(pause.toNanos());
          do {
            Optional.ofNullable(turns.poll()).ifPresent(Runnable::run);
            paused.runTimers();
          } while (!turns.isEmpty());
        };
    paused.spawn(Step.SPEC).tell(context -> context.every(ofSeconds(1), c -> ticks.addAndGet(1)));
    jump.accept(Duration.ZERO);

    jump.accept(ofHours(1));
    assertThat(ticks).hasValue(1);
    jump.accept(ofMillis(999));
    assertThat(ticks).hasValue(1);
    jump.accept(ofMillis(1));
    assertThat(ticks).hasValue(2);
  }

  @Test
  void aPeriodMustBePositive() {
    Handle<Step> service = spawn();

    Throwable every = inside(service, c -> catchThrowable(() -> c.every(ofMillis(0), note(1))));
    Throwable idle = inside(service, c -> catchThrowable(() -> c.whenIdle(ofMillis(0), note(1))));

    assertThat(every).isInstanceOf(IllegalArgumentException.class);
    assertThat(idle).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aStoppedServicesTimersEndWithoutDeadLetters() {
    spawn()
        .tell(
            context -> {
              context.every(ofSeconds(1), note("tick"));
              context.after(ofSeconds(1), note("once"));
              context.stop();
            });

    node.advance(ofSeconds(5));
    seen.expectNone();
    assertThat(node.deadLetters()).isEmpty();
  }

  @Test
  void anIdleTimeoutCountsFromTheLastMessageAndRepeats() {
    Handle<Step> service = spawn();
    service.tell(context -> context.whenIdle(ofSeconds(10), note("idle")));
    node.advance(ofSeconds(9));
    service.tell(Step.NOTHING);

    node.advance(ofMillis(9_999));
    seen.expectNone();
    node.advance(ofMillis(1));
    assertThat(seen.drain()).containsExactly("idle");
    node.advance(ofSeconds(10));
    assertThat(seen.drain()).containsExactly("idle");
  }

  @Test
  void anIdleTimeoutReplacesTheEarlierOneAndCanBeCancelled() {
    Handle<Step> service = spawn();
    service.tell(context -> context.whenIdle(ofSeconds(1), note("first")));
    Scheduled second = inside(service, context -> context.whenIdle(ofSeconds(5), note("second")));

    node.advance(ofSeconds(5));
    assertThat(seen.drain()).containsExactly("second");

    service.tell(context -> second.cancel());
    node.advance(ofHours(1));
    seen.expectNone();
  }

  @Test
  void aServiceThatWaitsInItsHandlerIsNotIdle() {
    Handle<Step> service = spawn(Where.SEQUENTIAL);
    service.tell(context -> context.whenIdle(ofSeconds(10), note("idle")));
    service.tell(context -> context.sleep(ofSeconds(25)));

    node.advance(ofSeconds(34));
    seen.expectNone();
    node.advance(ofSeconds(1));
    assertThat(seen.drain()).containsExactly("idle");
  }

  @Test
  void aServicesOwnTicksDoNotKeepItFromBeingIdle() {
    spawn()
        .tell(
            context -> {
              context.every(ofSeconds(30), Step.NOTHING);
              context.whenIdle(ofMinutes(10), note("idle"));
            });
    node.advance(ofMinutes(10).minusMillis(1));
    seen.expectNone();
    node.advance(ofMillis(1));
    assertThat(seen.drain()).containsExactly("idle");
  }
}
