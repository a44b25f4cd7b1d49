package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.settings;
import static dev.orrery.Outcomes.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private final AtomicBoolean chatting = new AtomicBoolean(true);
  private final AtomicInteger hops = new AtomicInteger();

  private static Node withWorkers(int workers) {
    return Node.start(settings("orrery.node.workers = " + workers));
  }

  private Step chatWith(Handle<Step> other) {
    return context -> {
      hops.incrementAndGet();
      if (chatting.get()) {
        other.tell(chatWith(context.self()));
      }
    };
  }

  @Test
  void aChattingPairStarvesNobody() {
    try (Node node = withWorkers(1)) {
      node.spawn(Step.SPEC).tell(chatWith(node.spawn(Step.SPEC)));
      eventually().until(() -> hops.get() > 10_000);

      node.spawn(Step.SPEC).tell(context -> chatting.set(false));

      eventually().untilFalse(chatting);
    }
  }

  @Test
  void aChattingPairDoesNotStarveAServiceThatItDisplacedFromTheSlot() {
    try (Node node = withWorkers(1)) {
      Handle<Step> displaced = node.spawn(Step.SPEC);
      Handle<Step> partner = node.spawn(Step.SPEC);

      node.spawn(Step.SPEC)
          .tell(
              context -> {
                displaced.tell(c -> chatting.set(false));
                partner.tell(chatWith(context.self()));
              });

      eventually().untilFalse(chatting);
    }
  }

  @Test
  void servicesThatKeepWakingSeveralOthersDoNotStarveOneThatWaitsBelowThem() {
    try (Node node = withWorkers(1)) {
      Handle<Step> first = node.spawn(Step.SPEC);
      List<Handle<Step>> crowd = Stream.generate(() -> node.spawn(Step.SPEC)).limit(5).toList();

      node.spawn(Step.SPEC)
          .tell(
              context -> {
                first.tell(c -> chatting.set(false));
                crowd.forEach(other -> other.tell(chatWith(context.self())));
              });

      eventually().untilFalse(chatting);
    }
  }

  @Test
  void aServiceThatKeepsItsOwnMailboxFullStarvesNobody() {
    try (Node node = withWorkers(1)) {
      Handle<Step> busy = node.spawn(Step.SPEC);
      busy.tell(chatWith(busy));
      eventually().until(() -> hops.get() > 10_000);

      node.spawn(Step.SPEC).tell(context -> chatting.set(false));

      eventually().untilFalse(chatting);
    }
  }

  @Test
  void aLongHandlerDoesNotStrandTheServiceItWoke() {
    try (Node node = withWorkers(2)) {
      Handle<Step> waker = node.spawn(Step.SPEC);
      Handle<Step> woken = node.spawn(Step.SPEC);
      for (int round = 0; round < 50; round++) {
        CompletableFuture<Thread> ranOn = new CompletableFuture<>();
        CompletableFuture<Boolean> stolen = new CompletableFuture<>();
        waker.tell(
            context -> {
              woken.tell(c -> ranOn.complete(Thread.currentThread()));
              stolen.complete(!resultOf(ranOn).equals(Thread.currentThread()));
            });
        assertThat(resultOf(stolen)).isTrue();
      }
    }
  }

  @Test
  void withOneWorkerStuckTheOtherServicesGoOn() {
    try (Node node = withWorkers(2);
        Stall stall = new Stall()) {
      List<Handle<Step>> others = upTo(100).stream().map(i -> node.spawn(Step.SPEC)).toList();
      node.spawn(Step.SPEC)
          .tell(
              context -> {
                others.forEach(other -> other.tell(c -> hops.incrementAndGet()));
                stall.hold();
              });
      stall.awaitEntered();

      others.forEach(other -> other.tell(c -> hops.incrementAndGet()));

      eventually().until(() -> hops.get() == 200);
    }
  }

  @Test
  void anInterruptThatAHandlerLeavesSetDoesNotReachTheNextService() {
    try (Node node = withWorkers(1)) {
      Handle<Step> next = node.spawn(Step.SPEC);
      CompletableFuture<Boolean> interrupted = new CompletableFuture<>();

      node.spawn(Step.SPEC)
          .tell(
              context -> {
                next.tell(c -> interrupted.complete(Thread.currentThread().isInterrupted()));
                Thread.currentThread().interrupt();
              });

      assertThat(resultOf(interrupted)).isFalse();
    }
  }

  @Test
  void noWakeUpIsLostWhileWorkersComeAndGo() {
    try (Node node = Node.start(settings(""))) {
      Handle<Step> first = node.spawn(Step.SPEC);
      Handle<Step> second = node.spawn(Step.SPEC);
      for (int i = 0; i < 5_000; i++) {
        int number = i;
        CompletableFuture<Integer> arrived = new CompletableFuture<>();
        first.tell(context -> second.tell(c -> arrived.complete(number)));
        assertThat(resultOf(arrived)).isEqualTo(number);
      }
    }
  }
}
