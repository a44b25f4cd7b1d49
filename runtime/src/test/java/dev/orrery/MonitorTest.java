package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.settings;
import static dev.orrery.Outcomes.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.testkit.TestNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class MonitorTest {
  private static final String QUICK =
      "orrery.node { name = watched, monitor.stuck-after = 100ms }\n";

  @AutoClose private final LogLines log = LogLines.capture();

  @ParameterizedTest
  @EnumSource
  void aStuckHandlerIsReportedWithItsServiceMessageTypeAndStack(Where where) {
    try (Node node = Node.start(settings(QUICK))) {
      Handle<Step> service = node.spawn(Step.SPEC.on(where.on(node)));
      try (Stall stall = Stall.of(service)) {
        eventually().until(() -> !log.with("Stall.hold").isEmpty());
      }

      assertThat(log.with("Stall.hold").getFirst().lines().findFirst().orElseThrow())
          .contains(service.toString(), "Stall");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void soItIsForAMessageThatComesFromTheStashOrAnEntitysLastInstance(boolean stashed) {
    try (Node node = Node.start(settings(QUICK));
        Stall stall = new Stall()) {
      Key<Step> type = Key.of("type", Step.class);
      Handle<Step> entity =
          node.host().entities(type, id -> Step.SPEC, Hosting.anywhere()).get("a");
      entity.tell(
          context -> {
            if (stashed) {
              context.stash(stall);
              context.unstash();
            } else {
              entity.tell(stall);
              context.stop();
            }
          });
      eventually().until(() -> !log.with("Stall.hold").isEmpty());

      assertThat(log.with("Stall.hold").getLast()).contains("stuck on " + Stall.class.getName());
    }
  }

  @Test
  void aTaskThatSleepsIsNotStuck() {
    try (TestNode node = TestNode.start(settings(QUICK))) {
      Handle<Step> sleeper = node.spawn(Step.SPEC.on(Dispatcher.sequential()));
      sleeper.tell(context -> context.sleep(Duration.ofHours(1)));
      node.awaitIdle();
      int whileFallingAsleep = log.with(".sleep(").size(); // A thread that stalls there is stuck.

      // A report about a later handler shows that the monitor has had its chance.
      try (Stall stall = Stall.of(node.spawn(Step.SPEC))) {
        eventually().until(() -> !log.with("Stall.hold").isEmpty());
      }

      assertThat(log.with(".sleep(")).hasSize(whileFallingAsleep);
      resultOf(node.stop(sleeper));
    }
  }

  @Test
  void theOtherServicesGoOnEvenWhenTheOnlyWorkerIsStuck() {
    try (Node node = Node.start(settings(QUICK + "orrery.node.workers = 1"));
        Stall stall = Stall.of(node.spawn(Step.SPEC))) {
      String answer =
          node.spawn(Step.SPEC).call(reply -> Step.answering(reply, "on"), Duration.ofSeconds(30));

      assertThat(answer).isEqualTo("on");
    }
  }

  @Test
  void aBacklogIsReportedPast1024AndAtEachDoubling() {
    try (Node node = Node.start(settings(QUICK))) {
      Handle<Step> service = node.spawn(Step.SPEC);
      try (Stall stall = Stall.of(service)) {
        upTo(1025).forEach(i -> service.tell(Step.NOTHING));
        eventually().until(() -> log.with("1025").stream().anyMatch(MonitorTest::isBacklog));

        upTo(1024).forEach(i -> service.tell(Step.NOTHING));
        eventually().until(() -> log.with("2049").stream().anyMatch(MonitorTest::isBacklog));
      }

      assertThat(log.with(service.toString())).filteredOn(MonitorTest::isBacklog).hasSize(2);
    }
  }

  private static boolean isBacklog(String line) {
    return line.contains("backlog of");
  }

  @ParameterizedTest
  @EnumSource
  void logLinesCarryTheServiceAndNodeAndLeaveTheThreadsMdcAlone(Where where) {
    try (Node node = Node.start(settings("orrery.node.name = watched"))) {
      Handle<Step> service = node.spawn(Step.SPEC.on(where.on(node)));
      CompletableFuture<Optional<Map<String, String>>> after = new CompletableFuture<>();

      service.tell(
          context -> {
            context.log().warn("Order {} is late", 7);
            after.complete(Optional.ofNullable(MDC.getCopyOfContextMap()));
          });

      assertThat(resultOf(after).orElse(Map.of())).isEmpty();
      assertThat(log.with("Order 7 is late"))
          .singleElement()
          .asString()
          .contains("service=" + service, "node=watched");
    }
  }

  @Test
  void aHandlersExceptionIsLoggedWithItsService() {
    Handle<Step> service;
    try (Node node = Node.start(settings(""))) {
      service = node.spawn(Step.SPEC.supervised(Supervision.resume()));
      service.tell(Step.throwing(new IOException("the disk is full")));
    }

    assertThat(log.with("java.io.IOException: the disk is full"))
        .anyMatch(line -> line.contains("service=" + service));
  }
}
