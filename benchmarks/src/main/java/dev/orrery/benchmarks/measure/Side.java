package dev.orrery.benchmarks.measure;

import java.io.IOException;

/** A contender's way of running workloads, in a JVM of its own. */
public interface Side extends AutoCloseable {
  /** Runs one workload, and throws if its result is wrong. */
  void run(Workload workload, Meter meter) throws Exception;

  /** Ends the processes that it started. */
  @Override
  void close() throws IOException;
}
