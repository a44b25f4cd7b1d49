package dev.orrery.contract;

import static dev.orrery.contract.Waiting.NEVER;
import static dev.orrery.contract.Waiting.eventually;
import static dev.orrery.contract.Waiting.failureOf;
import static dev.orrery.contract.Waiting.resultOf;
import static dev.orrery.contract.Waiting.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Scheduled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Promises 7, 8 and 9: watches, timers, and what a handle means. */
class LifetimeContractTest extends Contract {
  /** A service on the test's node that records why the handle terminated. */
  private Subject watcherOf(Handle<Job> watched) {
    Subject watcher = start(new Subject(), here, spec -> spec.on(where.on(here)));
    watcher.watch(watched);
    return watcher;
  }

  @Test
  void aWatchFiresOnceAndAfterTheServicesLastMessage() {
    Subject subject = subject();
    Subject watcher = watcherOf(subject.handle);
    Handle<Job> back = home().lookup(watcher.key).call(Job.Identify::new, NEVER);

    subject.handle.tell(
        subject.run(
            context -> {
              upTo(500).forEach(i -> back.tell(Job.Note.of(i)));
              context.stop();
            }));

    List<Object> expected = new ArrayList<>(upTo(500));
    expected.add(List.of(subject.handle, Reason.STOPPED));
    eventually().until(() -> watcher.seen.size() > 500);
    // A round trip to the stopped service, behind which a second termination would have come.
    failureOf(subject.handle.send(Job.Note.of(0)));
    assertThat(watcher.settled()).isEqualTo(expected);
  }

  @Test
  void aWatchFiresForAServiceThatWasDeadAlready() {
    Subject subject = subject();
    resultOf(home().stop(subject.own));

    Subject watcher = watcherOf(subject.handle);

    eventually().until(() -> !watcher.seen.isEmpty());
    assertThat(watcher.settled()).containsExactly(List.of(subject.handle, Reason.STOPPED));
  }

  @Test
  void aTimerNeverFiresEarly() {
    Subject subject = subject();
    for (int i : upTo(30)) {
      Duration delay = Duration.ofNanos(1 + 333_333L * i);
      subject.handle.tell(
          subject.run(
              context -> {
                long due = System.nanoTime() + delay.toNanos();
                context.after(delay, subject.run(c -> subject.seen.add(System.nanoTime() - due)));
              }));
    }

    eventually().until(() -> subject.seen.size() == 30);
    assertThat(subject.seen).allSatisfy(lateNanos -> assertThat((Long) lateNanos).isNotNegative());
  }

  @Test
  void aCancelledTimersMessageIsNotDeliveredEvenIfQueued() {
    Subject subject = subject();
    Subject witness = startOn(home());
    CompletableFuture<List<Scheduled>> timers = new CompletableFuture<>();
    CompletableFuture<Void> laterTimerFired = new CompletableFuture<>();
    witness.handle.tell(
        witness.run(
            context ->
                context.pipe(
                    timers,
                    (started, error) ->
                        witness.run(
                            c ->
                                c.after(
                                    Duration.ofMillis(5),
                                    witness.run(later -> laterTimerFired.complete(null)))))));

    subject.handle.tell(
        subject.run(
            context -> {
              timers.complete(
                  List.of(
                      context.after(Duration.ZERO, Job.Note.of(0)),
                      context.after(Duration.ofMillis(1), Job.Note.of(1)),
                      context.every(Duration.ofMillis(1), Job.Note.of(2))));
              resultOf(laterTimerFired);
              timers.join().forEach(Scheduled::cancel);
              subject.seen.add("cancelled");
            }));

    resultOf(laterTimerFired);
    assertThat(subject.settled()).containsExactly("cancelled");
  }

  @Test
  void aHandleMeansOneServiceForEverWhileANameFollowsItsHolder() {
    Subject first = subject();
    Handle<Job> byName = here.lookup(first.key);
    Subject watcher = watcherOf(byName);
    assertThat(first.handle).isEqualTo(first.own).hasSameHashCodeAs(first.own);

    resultOf(home().stop(first.own));
    eventually().until(() -> !watcher.seen.isEmpty());
    Subject second = start(new Subject(first.key));
    byName.tell(Job.Note.of(1));

    assertThat(watcher.seen).containsExactly(List.of(byName, Reason.STOPPED));
    assertThat(here.lookup(first.key)).isEqualTo(byName).hasSameHashCodeAs(byName);
    assertThat(second.handle).isNotEqualTo(first.handle);
    assertThat(failureOf(first.handle.send(Job.Note.of(2))).reason()).isEqualTo(Reason.STOPPED);
    assertThat(second.settled()).containsExactly(1);
  }
}
