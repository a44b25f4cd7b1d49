package dev.orrery.cluster.internal.simulation;

import dev.orrery.internal.message.Target;
import dev.orrery.internal.message.Tracer;
import dev.orrery.internal.node.LocalNode;
import java.util.List;
import java.util.function.Consumer;

/** What became of every message of a run. */
final class Ledger {
  private final Trace trace;
  private final Scheduler scheduler;
  private final Consumer<String> broken;

  Ledger(Timeline time, Trace trace, Scheduler scheduler, Consumer<String> broken) {
    this.trace = trace;
    this.scheduler = scheduler;
    this.broken = broken;
  }

  void observe(SimMember member, LocalNode node) {
    node.onDeadLetter(letter -> trace.step(member, "has a dead letter:", letter));
    node.parts()
        .post
        .traceWith(
            new Tracer() {
              @Override
              public String capture() {
                return "";
              }

              @Override
              public Scope enter(String id, Target<?> recipient, Object message) {
                trace.step(member, recipient, "handles", message);
                return failure -> {
                  if (failure instanceof AssertionError) {
                    scheduler.fail(failure);
                  } else if (failure != null) {
                    trace.step(member, recipient, "throws", failure);
                  }
                };
              }
            });
  }

  void ended(SimMember member) {}

  boolean isAnsweringTest() {
    return false;
  }

  List<String> waits(int most) {
    return List.of();
  }

  void balance(List<SimMember> processes) {
    for (SimMember process : processes) {
      if (!process.hasCrashed() && process.node().parts().post.callCounts().pending() != 0) {
        broken.accept("a call on " + process + " never ended");
      }
    }
  }
}
