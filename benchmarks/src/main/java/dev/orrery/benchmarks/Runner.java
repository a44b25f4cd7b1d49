package dev.orrery.benchmarks;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Effort;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Sample;
import dev.orrery.benchmarks.measure.Workload;
import dev.orrery.benchmarks.report.Json;
import dev.orrery.benchmarks.report.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs the contenders in turn, each in a fresh {@link Fork} with the same flags. */
final class Runner {
  private static final List<String> HEAP = List.of("-Xms4g", "-Xmx4g");

  /** What Artery, Hazelcast and Netty need to take their quickest paths. */
  private static final List<String> OPENED =
      List.of(
          "java.base/java.lang",
          "java.base/java.nio",
          "java.base/sun.nio.ch",
          "java.base/jdk.internal.misc",
          "java.base/jdk.internal.ref",
          "java.management/sun.management",
          "jdk.management/com.sun.management.internal");

  private final Effort effort;
  private final List<String> tuning = new ArrayList<>(HEAP);
  private final Json json = new Json();
  private final List<Sample> samples = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();

  Runner(Effort effort, List<String> extraFlags) {
    this.effort = effort;
    // A JVM refuses to start with two collectors.
    if (extraFlags.stream().noneMatch(flag -> flag.matches("-XX:\\+Use\\w+GC"))) {
      tuning.add("-XX:+UseParallelGC");
    }
    tuning.addAll(extraFlags);
  }

  Results run(Set<Workload> workloads, Set<Contender> contenders, int forks)
      throws IOException, InterruptedException {
    List<List<Workload>> sittings = new ArrayList<>();
    workloads.stream().filter(w -> !w.sharesPair()).forEach(w -> sittings.add(List.of(w)));
    sittings.add(workloads.stream().filter(Workload::sharesPair).toList());
    for (List<Workload> sitting : sittings) {
      for (int fork = 0; fork < forks; fork++) {
        for (Contender contender : contenders) {
          List<Workload> own = sitting.stream().filter(w -> w.includes(contender)).toList();
          if (!own.isEmpty()) {
            fork(contender, own);
          }
        }
      }
    }
    return new Results(List.of(setup()), samples, failures);
  }

  private void fork(Contender contender, List<Workload> workloads)
      throws IOException, InterruptedException {
    System.err.println(contender.title() + ": " + workloads);
    List<String> args = new ArrayList<>(List.of(contender.name(), effort.name()));
    workloads.forEach(workload -> args.add(workload.name()));
    try (Jvm jvm = Jvm.start(flags(), Fork.class, args)) {
      for (String line; (line = jvm.output().readLine()) != null; ) {
        if (line.startsWith(Fork.SAMPLE)) {
          samples.add(json.sample(line.substring(Fork.SAMPLE.length())));
        } else {
          System.err.println(line);
        }
      }
      if (!jvm.succeeded()) {
        failures.add(contender.title() + " in " + workloads + "; the cause is on standard error");
      }
    }
  }

  private List<String> flags() {
    List<String> flags = new ArrayList<>(tuning);
    OPENED.forEach(opened -> flags.add("--add-opens=" + opened + "=ALL-UNNAMED"));
    flags.add("--enable-native-access=ALL-UNNAMED");
    if (Runtime.version().feature() >= 23) {
      flags.add("--sun-misc-unsafe-memory-access=allow");
    }
    return flags;
  }

  private String setup() {
    return "%d cores, %s %s, Java %s, %s, %s effort"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            Runtime.version(),
            String.join(" ", tuning),
            effort);
  }
}
