package dev.orrery.contract;

import static dev.orrery.contract.Waiting.NEVER;
import static dev.orrery.contract.Waiting.eventually;
import static dev.orrery.contract.Waiting.failureOf;
import static dev.orrery.contract.Waiting.resultOf;
import static dev.orrery.contract.Waiting.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.ServiceContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** Promises 1, 2, 3 and 6: exclusion, order, dead letters and back-pressure. */
class DeliveryContractTest extends Contract {
  private int unguarded;

  private static void fromThreads(int threads, IntConsumer sender) {
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      upTo(threads).stream()
          .map(i -> CompletableFuture.runAsync(() -> sender.accept(i), pool))
          .toList()
          .forEach(Waiting::resultOf);
    }
  }

  @Test
  void aServiceRunsOneTaskAtATimeAndSeesItsOwnWrites() {
    Subject subject = subject();
    AtomicInteger running = new AtomicInteger();
    AtomicInteger finished = new AtomicInteger();
    Job count =
        subject.run(
            context -> {
              if (running.incrementAndGet() != 1) {
                subject.seen.add("overlap");
              }
              unguarded++;
              running.decrementAndGet();
              finished.incrementAndGet();
            });
    Job countByTimer = subject.run(context -> context.after(Duration.ofMillis(1), count));

    fromThreads(
        4, i -> upTo(1000).forEach(n -> subject.handle.tell(n < 100 ? countByTimer : count)));

    eventually().until(() -> finished.get() == 4000);
    assertThat(subject.seen).isEmpty();
    assertThat(unguarded).isEqualTo(4000);
  }

  @Test
  void oneSendersMessagesKeepTheirOrderWhateverTheMethodAndSize() {
    Subject subject = subject();
    Handle<Job> handle = subject.handle;
    for (int i : upTo(400)) {
      if (i % 100 == 99) {
        handle.<Integer>call(reply -> new Job.NoteAndAnswer(i, reply), NEVER);
      } else if (i % 200 == 50) {
        handle.tell(new Job.Note(i, "x".repeat(600_000)));
      } else if (i % 3 == 0) {
        handle.tell(Job.Note.of(i));
      } else if (i % 3 == 1) {
        handle.send(Job.Note.of(i));
      } else {
        handle.<Integer>ask(reply -> new Job.NoteAndAnswer(i, reply), NEVER);
      }
    }

    assertThat(subject.settled()).isEqualTo(upTo(400));
  }

  @Test
  void eachOfManySendersKeepsItsOwnOrder() {
    Subject subject = subject();

    fromThreads(4, i -> upTo(1000).forEach(n -> subject.handle.tell(Job.Note.of(n * 4 + i))));

    List<Integer> seen = subject.settled().stream().map(Integer.class::cast).toList();
    for (int sender : upTo(4)) {
      assertThat(seen).filteredOn(n -> n % 4 == sender).hasSize(1000).isSorted();
    }
  }

  @Test
  @SuppressWarnings("ThreadPriorityCheck") // It spreads the messages around the holder's arrival.
  void orderHoldsWhileTheNameIsBeingResolved() {
    Subject subject = new Subject();
    Handle<Job> byName = here.lookup(subject.key);
    upTo(50).forEach(i -> byName.tell(Job.Note.of(i)));

    fromThreads(
        2,
        thread -> {
          if (thread == 0) {
            start(subject);
            return;
          }
          for (int i = 50; i < 200; i++) {
            byName.tell(Job.Note.of(i));
            Thread.yield();
          }
        });

    eventually().until(() -> subject.seen.size() == 200);
    assertThat(subject.seen).containsExactlyElementsOf(upTo(200));
  }

  @Test
  void aMessageThatRacesAStopIsHandledOrReportedButNotBoth() {
    Subject subject = subject();

    fromThreads(
        2,
        sender -> {
          for (int i : upTo(500)) {
            subject.handle.tell(Job.Note.of(i * 2 + sender));
            if (i == 250 && sender == 0) {
              subject.handle.tell(subject.run(ServiceContext::stop));
            }
          }
        });

    eventually()
        .untilAsserted(
            () ->
                assertThat(subject.seen.size() + dead(subject, Reason.STOPPED).size())
                    .isEqualTo(1000));
    assertThat(deadNotes(subject, Reason.STOPPED))
        .doesNotHaveDuplicates()
        .noneMatch(subject.seen::contains);
  }

  @Test
  void aFullMailboxRefusesTellAndAskButTakesSend() {
    Subject subject = subject(spec -> spec.mailbox(2));
    CompletionStage<Void> send;
    try (Subject.Hold hold = subject.hold()) {
      upTo(3).forEach(i -> subject.handle.tell(Job.Note.of(i)));
      send = subject.handle.send(Job.Note.of(3));
      CompletionStage<Integer> ask = subject.handle.ask(r -> new Job.NoteAndAnswer(4, r), NEVER);

      assertThat(failureOf(ask).reason()).isEqualTo(Reason.MAILBOX_FULL);
      assertThat(failureOf(ask).mayHaveArrived()).isFalse();
      assertThat(send).isNotDone();
    }

    resultOf(send);
    assertThat(subject.settled()).containsExactly(0, 1, 3);
    eventually()
        .untilAsserted(
            () -> assertThat(deadNotes(subject, Reason.MAILBOX_FULL)).containsExactly(2));
  }

  @Test
  void aSenderThatAwaitsSendKeepsPaceAndLosesNothing() {
    Subject subject = subject(spec -> spec.mailbox(4));

    for (int i : upTo(200)) {
      resultOf(subject.handle.send(Job.Note.of(i)));
      // Fewer than four wait ahead of this one, and one more may be in the handler.
      assertThat(subject.seen.size()).isGreaterThanOrEqualTo(i - 4);
    }

    assertThat(subject.settled()).isEqualTo(upTo(200));
  }

  @Test
  void aSendToAStoppedServiceFails() {
    Subject subject = subject();
    resultOf(home().stop(subject.own));

    assertThat(failureOf(subject.handle.send(Job.Note.of(1))).reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void oneFullMailboxDelaysNoOtherService() {
    Subject full = subject(spec -> spec.mailbox(1));
    Subject other = startOn(home());
    List<CompletionStage<Void>> sends = new ArrayList<>();
    try (Subject.Hold hold = full.hold()) {
      upTo(200).forEach(i -> sends.add(full.handle.send(new Job.Note(i, "x".repeat(10_000)))));

      other.handle.tell(Job.Note.of(1));

      assertThat(other.settled()).containsExactly(1);
      assertThat(sends.getLast()).isNotDone();
    }
    sends.forEach(Waiting::resultOf);
    assertThat(full.settled()).isEqualTo(upTo(200));
  }
}
