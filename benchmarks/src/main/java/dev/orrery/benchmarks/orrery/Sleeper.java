package dev.orrery.benchmarks.orrery;

import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.benchmarks.load.Idle;
import dev.orrery.benchmarks.measure.Meter;
import java.util.concurrent.CountDownLatch;

/** A service with no state. Each is an instance of its own, as an application's would be. */
final class Sleeper implements Service<CountDownLatch> {
  static final Spec<CountDownLatch> SPEC = Spec.of(CountDownLatch.class, Sleeper::new);

  static void measureHeap(Meter meter, Node node) throws Exception {
    Idle.<Handle<CountDownLatch>>heap(
        meter,
        (count, handles) -> {
          while (handles.size() < count) {
            handles.add(node.spawn(SPEC));
          }
        },
        Handle::tell);
  }

  @Override
  public void receive(ServiceContext<CountDownLatch> context, CountDownLatch answered) {
    answered.countDown();
  }
}
