package dev.orrery;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.orrery.testkit.Probe;
import dev.orrery.testkit.TestNode;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Entities and singletons on a node outside a cluster. */
class EntitiesTest {
  private static final Key<String> ROOMS = Key.of("rooms", String.class);
  private static final Hosting PASSIVATING = Hosting.anywhere().passivation(ofSeconds(10));

  @AutoClose private final TestNode node = TestNode.start();
  private final Probe<String> seen = node.probe(String.class);

  private Spec<String> room(String id) {
    return Spec.of(
        String.class,
        () ->
            new Service<String>() {
              @Override
              public void onStart(ServiceContext<String> context) {
                seen.handle().tell(id + " started");
              }

              @Override
              public void receive(ServiceContext<String> context, String message) {
                seen.handle().tell(id + " got " + message);
                switch (message) {
                  case "stop" -> context.stop();
                  case "stash" -> context.stash("stashed");
                  default -> {}
                }
              }

              @Override
              public void onStop(ServiceContext<String> context) {
                seen.handle().tell(id + " stopped");
              }
            });
  }

  @Test
  void anEntityIsStartedOnceByItsFirstMessage() {
    Entities<String> rooms = node.entities(ROOMS, this::room, Hosting.anywhere());
    Handle<String> lobby = rooms.get("lobby");
    seen.expectNone();

    lobby.tell("a");
    node.entities(ROOMS).get("lobby").tell("b");

    assertThat(seen.drain()).containsExactly("lobby started", "lobby got a", "lobby got b");
    assertThat(lobby).isEqualTo(node.entities(ROOMS).get("lobby")).isNotEqualTo(rooms.get("bar"));
  }

  @Test
  void messagesWaitInOrderUntilTheTypeIsHosted() {
    Handle<String> lobby = node.entities(ROOMS).get("lobby");
    IntStream.range(0, 1000).forEach(i -> lobby.tell("" + i));
    node.entities(ROOMS, this::room, Hosting.anywhere());
    IntStream.range(1000, 2000).forEach(i -> lobby.tell("" + i));

    assertThat(seen.next()).isEqualTo("lobby started");
    assertThat(seen.drain())
        .isEqualTo(IntStream.range(0, 2000).mapToObj(i -> "lobby got " + i).toList());
  }

  @Test
  void aMessageForATypeThatNobodyHostsBecomesADeadLetter() {
    node.entities(ROOMS).get("lobby").tell("a");
    node.advance(ofSeconds(31));

    assertThat(node.deadLetters())
        .singleElement()
        .matches(letter -> letter.reason() == Reason.NO_HOLDER)
        .matches(letter -> letter.recipient().contains("rooms/lobby"));
  }

  @Test
  void aTimeoutSaysThatNobodyHostsTheType() {
    Key<Object> unhosted = Key.of("unhosted", Object.class);
    var answer = node.entities(unhosted).get("x").<String>ask(reply -> reply).toCompletableFuture();
    node.advance(ofSeconds(6));

    assertThatThrownBy(answer::join).hasMessageContaining("Host.entities");
  }

  @Test
  void anIdleEntityIsPassivatedAndItsNextMessageStartsItAgain() {
    Handle<String> lobby = node.entities(ROOMS, this::room, PASSIVATING).get("lobby");
    lobby.tell("a");
    node.advance(ofSeconds(9));
    lobby.tell("b");
    node.advance(ofMillis(9_999));
    assertThat(seen.drain()).containsExactly("lobby started", "lobby got a", "lobby got b");

    node.advance(ofMillis(2));
    lobby.tell("c");
    assertThat(seen.drain()).containsExactly("lobby stopped", "lobby started", "lobby got c");
  }

  @Test
  void nothingIsPassivatedUnlessAskedFor() {
    node.entities(ROOMS, this::room, Hosting.anywhere()).get("lobby").tell("a");
    node.advance(ofSeconds(100_000));
    assertThat(seen.drain()).doesNotContain("lobby stopped");
  }

  @Test
  void anEntityWithAStashIsNotIdle() {
    node.entities(ROOMS, this::room, PASSIVATING).get("lobby").tell("stash");
    node.advance(ofSeconds(100));
    assertThat(seen.drain()).doesNotContain("lobby stopped");
  }

  @Test
  void whatAStoppedEntityLeavesGoesToItsNextInstance() {
    Handle<String> lobby = node.entities(ROOMS, this::room, Hosting.anywhere()).get("x");
    List.of("stop", "a", "b").forEach(lobby::tell);

    assertThat(seen.drain())
        .containsExactly("x started", "x got stop", "x stopped", "x started", "x got a", "x got b");
  }

  @Test
  void noMessageIsLostOrReorderedInTheRaceWithPassivation() {
    int messages = 30_000;
    Queue<Integer> handled = new ConcurrentLinkedQueue<>();
    AtomicInteger instances = new AtomicInteger();
    Service<Integer> recorder =
        (context, number) -> {
          handled.add(number);
          if (number % 97 == 0) {
            context.stop();
          }
        };
    Function<String, Spec<Integer>> specs =
        id -> {
          instances.incrementAndGet();
          return Spec.of(Integer.class, () -> recorder);
        };
    try (Node real = Node.start()) {
      Hosting eager = Hosting.anywhere().passivation(ofMillis(1));
      Handle<Integer> entity =
          real.host().entities(Key.of("n", Integer.class), specs, eager).get("x");
      for (int i = 0; i < messages; i++) {
        entity.tell(i);
        // Now and then a gap about as long as the idle time, so that messages meet a passivation.
        long until = System.nanoTime() + (i % 100 == 0 ? 1_000_000 + i * 40L : 0);
        while (System.nanoTime() < until) {
          Thread.onSpinWait();
        }
      }
      await().atMost(ofSeconds(60)).until(() -> handled.size() >= messages);
    }
    assertThat(List.copyOf(handled)).isEqualTo(IntStream.range(0, messages).boxed().toList());
    assertThat(instances).hasValueGreaterThan(messages / 97);
  }

  @Test
  void aMessageThatComesDuringOnStopWaitsForTheNextInstance() throws Exception {
    CountDownLatch stopping = new CountDownLatch(1);
    CountDownLatch sent = new CountDownLatch(1);
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    Service<String> slowToStop =
        new Service<>() {
          @Override
          public void receive(ServiceContext<String> context, String message) {
            handled.add(message);
          }

          @Override
          public void onStop(ServiceContext<String> context) throws InterruptedException {
            stopping.countDown();
            sent.await();
          }
        };
    Spec<String> spec = Spec.of(String.class, () -> slowToStop).on(Dispatcher.sequential());
    try (Node real = Node.start()) {
      Hosting eager = Hosting.anywhere().passivation(ofMillis(1));
      Handle<String> entity = real.host().entities(ROOMS, id -> spec, eager).get("x");
      entity.tell("before");
      stopping.await();
      entity.tell("during");
      sent.countDown();
      await().atMost(ofSeconds(60)).until(() -> handled.size() == 2);
    }
    assertThat(handled).containsExactly("before", "during");
  }

  @Test
  void aFactoryThatThrowsFailsItsMessagesAndNoOthers() {
    Entities<String> rooms =
        node.entities(ROOMS, id -> room("" + Integer.parseInt(id)), Hosting.anywhere().shards(1));
    rooms.get("seven").tell("a");
    rooms.get("7").tell("b");

    assertThat(seen.drain()).containsExactly("7 started", "7 got b");
    assertThat(node.deadLetters())
        .singleElement()
        .matches(letter -> letter.reason() == Reason.FAILED)
        .matches(letter -> letter.detail().contains("rooms/seven could not be started"));
  }

  @Test
  void anEntityThatStopsBeforeItsFirstMessageIsNotStartedForEver() {
    Service<String> refuser =
        new Service<>() {
          @Override
          public void onStart(ServiceContext<String> context) {
            context.stop();
          }

          @Override
          public void receive(ServiceContext<String> context, String message) {}
        };
    node.entities(ROOMS, id -> Spec.of(String.class, () -> refuser), PASSIVATING)
        .get("x")
        .tell("a");

    assertThat(node.deadLetters()).extracting(DeadLetter::reason).containsExactly(Reason.STOPPED);
  }

  @Test
  void aWatchStartsTheEntityAndFiresWhenThatInstanceStops() {
    Handle<String> lobby = node.entities(ROOMS, this::room, PASSIVATING).get("lobby");
    Probe<Terminated> watcher = node.watch(lobby);
    assertThat(seen.next()).isEqualTo("lobby started");
    watcher.expectNone();

    node.advance(ofSeconds(11));
    Terminated terminated = watcher.next();
    assertThat(terminated.handle()).isEqualTo(lobby);
    assertThat(terminated.reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void aWatchThatWaitsForAHostIsNotOvertakenByLaterMessages() {
    Handle<String> lobby = node.entities(ROOMS).get("lobby");
    Probe<Terminated> watcher = node.watch(lobby);
    node.awaitIdle();
    lobby.tell("stop");
    IntStream.range(0, 250).forEach(i -> node.entities(ROOMS).get("other " + i).tell("a"));
    node.entities(ROOMS, this::room, Hosting.anywhere().shards(1));

    assertThat(watcher.next().reason()).isEqualTo(Reason.STOPPED);
    assertThat(seen.drain()).containsOnlyOnce("lobby started");
  }

  @Test
  void aHandleOfAnotherProtocolIsRefused() {
    node.entities(ROOMS, this::room, Hosting.anywhere());
    node.entities(Key.of("rooms", Integer.class)).get("lobby").tell(1);

    assertThat(node.deadLetters())
        .extracting(DeadLetter::reason)
        .containsExactly(Reason.UNDECODABLE);
  }

  @Test
  void aSingletonStartsAtOnceAndComesBackWhenItHasStopped() {
    node.singleton(ROOMS, room("one"), Hosting.anywhere());
    assertThat(seen.next()).isEqualTo("one started");

    node.lookup(ROOMS).tell("stop");
    assertThat(seen.drain()).containsExactly("one got stop", "one stopped");
    node.advance(ofSeconds(2));
    assertThat(seen.drain()).containsExactly("one started");
  }

  @Test
  void closingLetsEntitiesHandleWhatWasSentAndRefusesTheRest() {
    AtomicInteger handled = new AtomicInteger();
    Spec<String> counting = Spec.of(String.class, () -> (context, m) -> handled.incrementAndGet());
    Entities<String> rooms;
    try (Node real = Node.start()) {
      rooms = real.host().entities(ROOMS, id -> counting, Hosting.anywhere());
      for (int i = 0; i < 5000; i++) {
        rooms.get("room " + i).tell("a");
      }
    }
    assertThat(handled).hasValue(5000);
    CompletableFuture<Void> late = rooms.get("late").send("a").toCompletableFuture();
    assertThatThrownBy(late::join).hasMessageContaining("closed");
  }

  @Test
  void mistakesAreRefusedWithTheirCause() {
    Entities<String> rooms = node.entities(ROOMS, this::room, Hosting.anywhere());
    assertThatIllegalStateException()
        .isThrownBy(() -> node.entities(ROOMS, this::room, Hosting.anywhere()))
        .withMessageContaining("already hosts the entities of type 'rooms'");
    assertThatIllegalArgumentException().isThrownBy(() -> rooms.get(""));
    assertThatIllegalArgumentException().isThrownBy(() -> rooms.get("x".repeat(1025)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> node.singleton(ROOMS, room("one").named(ROOMS), Hosting.anywhere()))
        .withMessageContaining("leave out Spec.named");

    node.spawn(room("plain").named(ROOMS));
    assertThatIllegalStateException()
        .isThrownBy(() -> node.singleton(ROOMS, room("one"), Hosting.anywhere()))
        .withMessageContaining("is taken");
  }
}
