package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.settings;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.vertx.core.Vertx;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class ShutdownTest {
  /** A deadline that no test outlasts, so a close that returns has not merely given up. */
  private static final String PATIENT = "orrery.node.shutdown-timeout = 1h\n";

  private static final String HASTY = "orrery.node.shutdown-timeout = 200ms\n";

  private final Queue<Object> seen = new ConcurrentLinkedQueue<>();

  private final Spec<Step> tellsWhyItStops =
      Spec.of(
          Step.class,
          () ->
              new Service<>() {
                @Override
                public void receive(ServiceContext<Step> context, Step step) throws Exception {
                  step.run(context);
                }

                @Override
                public void onStop(ServiceContext<Step> context) {
                  seen.add(context.stopCause());
                }
              });

  @ParameterizedTest
  @EnumSource
  void aServiceMayCloseItsOwnNode(Where where) throws Exception {
    Node node = Node.start(settings(PATIENT));

    node.spawn(tellsWhyItStops.on(where.on(node)))
        .tell(
            context -> {
              node.close();
              seen.add("returned");
            });
    node.awaitTermination();

    assertThat(seen).containsExactly("returned", StopCause.SHUTDOWN);
  }

  @ParameterizedTest
  @EnumSource
  void closeLetsServicesFinishWhatIsQueuedAndWhatThatSends(Where where) {
    try (Node node = Node.start(settings(PATIENT))) {
      Handle<Step> last = node.spawn(Step.SPEC);
      Handle<Step> first = node.spawn(Step.SPEC.on(where.on(node)));
      upTo(5000).forEach(i -> first.tell(context -> last.tell(c -> seen.add(i))));
    }

    assertThat(List.copyOf(seen)).isEqualTo(upTo(5000));
  }

  @Test
  void closeDeliversWhatWaitedForANameThatNowHasAHolder() {
    Key<Step> key = Key.of("late", Step.class);
    try (Node node = Node.start(settings(PATIENT))) {
      upTo(20_000).forEach(i -> node.lookup(key).tell(context -> seen.add(i)));
      node.spawn(Step.SPEC.named(key));
    }

    assertThat(seen.size()).isEqualTo(20_000);
  }

  @Test
  void aChannelIsDrainedOrReportedAtClose() {
    try (Node node = Node.start(settings(PATIENT))) {
      node.onDeadLetter(letter -> seen.add(letter.message().orElseThrow()));
      Channel<Integer> read = node.channel(Key.of("read", Integer.class), 5000);
      upTo(5000).forEach(read::tell);
      read.read(Dispatcher.thread("reader"), seen::add);
      node.channel(Key.of("unread", Integer.class), 1).tell(5000);
    }

    assertThat(List.copyOf(seen)).isEqualTo(upTo(5001));
  }

  @Test
  void pastTheDeadlineWaitingTasksAreInterruptedAndWhatIsLeftIsReported() {
    CompletionStage<String> call;
    try (Node node = Node.start(settings(HASTY))) {
      node.onDeadLetter(letter -> seen.add(letter.reason()));
      Handle<Step> service = node.spawn(Step.SPEC.on(Dispatcher.sequential()));
      call = service.ask(reply -> context -> context.sleep(ofHours(1)), ofHours(1));
      service.tell(context -> seen.add("handled"));
    }

    assertThat(failureOf(call).reason()).isEqualTo(Reason.STOPPED);
    eventually().untilAsserted(() -> assertThat(seen).containsOnly(Reason.STOPPED));
  }

  @Test
  void closeReturnsThoughAHandlerIsStuck() {
    Node node = Node.start(settings(HASTY));
    node.spawn(tellsWhyItStops.on(Dispatcher.sequential()));

    try (Stall stall = Stall.of(node.spawn(Step.SPEC))) {
      node.close();

      eventually().untilAsserted(() -> assertThat(seen).containsExactly(StopCause.SHUTDOWN));
    }
  }

  @Test
  void whatStillWaitsFailsAtClose() {
    List<CompletionStage<?>> waiting;
    try (Node node = Node.start(settings(PATIENT + "orrery.node.names.wait = 1h"))) {
      Handle<Step> nobody = node.lookup(Key.of("nobody", Step.class));
      waiting =
          List.of(
              node.spawn(Step.SPEC).ask(reply -> Step.NOTHING, ofHours(1)),
              nobody.ask(reply -> Step.NOTHING, ofHours(1)),
              nobody.send(Step.NOTHING));
    }

    assertThat(waiting).allSatisfy(stage -> assertThat(failureOf(stage)).isNotNull());
  }

  @Test
  void aClosedNodeStartsNothingAndFailsCallsAtOnce() {
    Key<Step> key = Key.of("late", Step.class);
    Node node = Node.start(settings(PATIENT));
    Handle<Step> service = node.spawn(Step.SPEC);
    node.close();
    node.close();

    assertThatIllegalStateException().isThrownBy(() -> node.spawn(Step.SPEC));
    assertThatIllegalStateException().isThrownBy(() -> node.channel(key, 1));
    assertThatIllegalStateException().isThrownBy(node::vertx);
    for (Handle<Step> handle : List.of(service, node.lookup(key), node.group(key))) {
      assertThat(failureOf(handle.send(Step.NOTHING)).mayHaveArrived()).isFalse();
      assertThat(failureOf(handle.ask(reply -> Step.NOTHING, ofHours(1)))).isNotNull();
    }
  }

  @Test
  void closeEndsEveryThreadThatTheNodeStarted() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Set<Thread> started;
    try (Node node = Node.start(settings(PATIENT))) {
      for (Where where : Where.values()) {
        Handle<Step> service = node.spawn(Step.SPEC.on(where.on(node)));
        service.tell(context -> context.every(ofHours(1), Step.NOTHING));
        resultOf(service.<String>ask(reply -> Step.answering(reply, "running")));
      }
      node.channel(Key.of("jobs", Step.class), 1).read(Dispatcher.thread("reader"), job -> {});
      started = new HashSet<>(Thread.getAllStackTraces().keySet());
    }

    started.removeAll(before);
    // The JDK's own, such as the carriers of virtual threads, are all daemons.
    started.removeIf(thread -> thread.isDaemon() && !thread.getName().contains("orrery"));
    assertThat(started).hasSizeGreaterThan(5);
    assertThat(started)
        .filteredOn(thread -> thread.getName().contains("orrery"))
        .noneMatch(Thread::isAlive);
    eventually().until(() -> started.stream().noneMatch(Thread::isAlive));
  }

  @Test
  void theApplicationsOwnVertxOutlivesTheNode() {
    Vertx vertx = Vertx.vertx();
    try {
      Node.start(settings(PATIENT), vertx).close();

      CompletableFuture<String> ran = new CompletableFuture<>();
      vertx.setTimer(1, timer -> ran.complete("still open"));
      assertThat(resultOf(ran)).isEqualTo("still open");
    } finally {
      vertx.close().await();
    }
  }

  @Test
  void aSettingEndsTheNodeWithItsLastService() throws Exception {
    Node node = Node.start(settings(PATIENT + "orrery.node.end-with-last-service = true"));
    Handle<Step> first = node.spawn(Step.SPEC);
    Handle<Step> last = node.spawn(tellsWhyItStops);
    resultOf(node.stop(first));

    last.tell(Step.throwing(new IllegalStateException("a restart is not an end")));
    last.tell(context -> seen.add("goes on"));
    last.tell(ServiceContext::stop);
    node.awaitTermination();

    assertThat(seen).containsExactly(StopCause.RESTART, "goes on", StopCause.REQUESTED);
  }
}
