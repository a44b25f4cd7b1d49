package dev.orrery;

import dev.orrery.testkit.Probe;
import dev.orrery.testkit.TestNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a node on manual time, and a probe for what its services have to say. */
abstract class OnTestNode {
  TestNode node;
  Probe<Object> seen;

  @BeforeEach
  void startNode() {
    startWith("");
  }

  @AfterEach
  void closeNode() {
    node.close();
  }

  void startWith(String settings) {
    if (node != null) {
      node.close();
    }
    node = TestNode.start(Outcomes.settings(settings));
    seen = node.probe(Object.class);
  }

  Handle<Step> spawn() {
    return node.spawn(Step.SPEC);
  }

  Handle<Step> spawn(Where where) {
    return node.spawn(Step.SPEC.on(where.on(node)));
  }

  void see(Object event) {
    seen.handle().tell(event);
  }

  Step note(Object event) {
    return context -> see(event);
  }

  /** Computes something in the service's turn. */
  <T> T inside(Handle<Step> service, Function<ServiceContext<Step>, T> function) {
    CompletableFuture<T> result = new CompletableFuture<>();
    service.tell(context -> result.complete(function.apply(context)));
    return Outcomes.resultOf(result);
  }

  List<Reason> deadReasons() {
    return node.deadLetters().stream().map(DeadLetter::reason).toList();
  }

  /** A service that reports its starts and stops under this label. */
  Spec<Step> reporting(String label) {
    return Spec.of(
        Step.class,
        () ->
            new Service<>() {
              @Override
              public void onStart(ServiceContext<Step> context) {
                see(label + " starts");
              }

              @Override
              public void receive(ServiceContext<Step> context, Step step) throws Exception {
                step.run(context);
              }

              @Override
              public void onStop(ServiceContext<Step> context) {
                see(label + " stops: " + context.stopCause());
              }
            });
  }
}
