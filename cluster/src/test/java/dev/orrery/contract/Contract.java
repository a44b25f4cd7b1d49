package dev.orrery.contract;

import dev.orrery.Dispatcher;
import dev.orrery.Node;
import dev.orrery.Spec;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test of a subclass on every dispatcher, with the subject on this node and another. */
@ParameterizedClass(name = "{0}, {1}")
@MethodSource("everyPlace")
abstract class Contract extends OnTwoNodes {
  enum Where {
    WORKERS,
    SEQUENTIAL,
    REENTRANT,
    THREAD,
    EVENT_LOOP;

    Dispatcher on(Node node) {
      return switch (this) {
        case WORKERS -> Dispatcher.workers();
        case SEQUENTIAL -> Dispatcher.sequential();
        case REENTRANT -> Dispatcher.reentrant();
        case THREAD -> Dispatcher.thread("subjects");
        case EVENT_LOOP -> Dispatcher.eventLoop(node.vertx().getOrCreateContext());
      };
    }
  }

  enum Distance {
    LOCAL,
    REMOTE
  }

  @Parameter(0)
  Where where;

  @Parameter(1)
  Distance distance;

  static Stream<Arguments> everyPlace() {
    return Stream.of(Where.values())
        .flatMap(where -> Stream.of(Distance.values()).map(far -> Arguments.of(where, far)));
  }

  Node home() {
    return distance == Distance.LOCAL ? here : there;
  }

  Subject subject() {
    return subject(spec -> spec);
  }

  Subject subject(UnaryOperator<Spec<Job>> refine) {
    return start(new Subject(), home(), spec -> refine.apply(spec.on(where.on(home()))));
  }

  Subject start(Subject subject) {
    return start(subject, home(), spec -> spec.on(where.on(home())));
  }
}
