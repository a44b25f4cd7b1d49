package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Heap;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Unit;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;

/** What it costs to do nothing. */
public final class Idle {
  /** Spawns services that have no fields, and count down each latch that they are told. */
  public interface Spawner<H> {
    /** Adds that many handles to the list. */
    void spawn(int count, List<H> handles) throws Exception;
  }

  private Idle() {}

  /** Reports the heap per service, after each has handled a message and while all still work. */
  public static <H> void heap(Meter meter, Spawner<H> spawner, BiConsumer<H, CountDownLatch> tell)
      throws Exception {
    int count = meter.effort().size(500_000);
    List<H> handles = new ArrayList<>(count);
    long before = Heap.live();
    spawner.spawn(count, handles);
    rollCall(count, handles, tell);
    long after = Heap.live();
    rollCall(count, handles, tell);
    meter.report("", Unit.BYTES, (double) (after - before) / count);
  }

  private static <H> void rollCall(int count, List<H> handles, BiConsumer<H, CountDownLatch> tell)
      throws Exception {
    var answered = new CountDownLatch(count);
    handles.forEach(handle -> tell.accept(handle, answered));
    Check.await(answered);
  }

  /** Reports the CPU and the count of Java threads, between two runs of {@code work}. */
  public static void cpuAndThreads(Meter meter, Meter.Batch work) throws Exception {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    work.run(meter.effort().size(10_000));
    Thread.sleep(meter.effort().round());
    Map<Long, Long> before = cpuNanosOfOthers(threads);
    long start = System.nanoTime();
    Thread.sleep(meter.effort().round().multipliedBy(8));
    long busy =
        cpuNanosOfOthers(threads).entrySet().stream()
            .mapToLong(e -> Math.max(0, e.getValue() - before.getOrDefault(e.getKey(), 0L)))
            .sum();
    meter.report("cpu", Unit.PERCENT_OF_A_CORE, 100.0 * busy / (System.nanoTime() - start));
    meter.report("threads", Unit.THREADS, threads.getThreadCount());
    work.run(1);
  }

  private static Map<Long, Long> cpuNanosOfOthers(ThreadMXBean threads) {
    Map<Long, Long> nanos = new HashMap<>();
    for (long id : threads.getAllThreadIds()) {
      nanos.put(id, threads.getThreadCpuTime(id));
    }
    nanos.remove(Thread.currentThread().threadId());
    return nanos;
  }
}
