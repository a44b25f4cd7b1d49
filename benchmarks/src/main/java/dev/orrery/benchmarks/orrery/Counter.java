package dev.orrery.benchmarks.orrery;

import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.benchmarks.load.Counting;

/** Counts its messages. */
final class Counter implements Service<Counting> {
  private long count;

  @Override
  public void receive(ServiceContext<Counting> context, Counting message) {
    if (message instanceof Counting.Take take) {
      take.count().complete(count);
      count = 0;
    } else {
      count++;
    }
  }
}
