package dev.orrery.benchmarks;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Effort;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Sample;
import dev.orrery.benchmarks.measure.Scratch;
import dev.orrery.benchmarks.measure.Workload;
import dev.orrery.benchmarks.report.Json;
import dev.orrery.benchmarks.report.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the contenders in turn, each in a fresh {@link Fork} with the same flags. */
final class Runner {
  /** Without it, a contender would pay for fresh pages in its rounds. */
  private static final String TOUCH_HEAP = "-XX:+AlwaysPreTouch";

  private static final List<String> SMALL_HEAP = List.of("-Xms512m", "-Xmx512m", TOUCH_HEAP);
  private static final List<String> LARGE_HEAP = List.of("-Xms4g", "-Xmx4g");

  /** Takes what each JVM has found, as soon as it has ended. */
  interface Progress {
    void add(Results results) throws IOException;
  }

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
  private final List<String> tuning = new ArrayList<>();
  private final @Nullable Baseline baseline;
  private final Json json = new Json();

  Runner(Effort effort, String collector, List<String> extraFlags, @Nullable Baseline baseline) {
    this.effort = effort;
    this.baseline = baseline;
    // A JVM refuses to start with two collectors.
    if (extraFlags.stream().noneMatch(flag -> flag.matches("-XX:\\+Use\\w+GC"))) {
      tuning.add(collector);
    }
    tuning.addAll(extraFlags);
  }

  boolean runs(Workload workload, Contender contender) {
    return contender == Contender.BASELINE
        ? baseline != null && baseline.runs(workload)
        : workload.includes(contender);
  }

  void run(Set<Workload> workloads, Set<Contender> contenders, int forks, Progress progress)
      throws IOException, InterruptedException {
    List<List<Workload>> sittings = new ArrayList<>();
    workloads.stream().filter(w -> !w.sharesPair()).forEach(w -> sittings.add(List.of(w)));
    sittings.add(workloads.stream().filter(Workload::sharesPair).toList());
    for (List<Workload> sitting : sittings) {
      for (int fork = 0; fork < forks; fork++) {
        for (Contender contender : contenders) {
          List<Workload> own = sitting.stream().filter(w -> runs(w, contender)).toList();
          if (!own.isEmpty()) {
            System.err.println(contender.title() + ": " + own);
            long start = System.nanoTime();
            progress.add(fork(contender, own));
            System.err.printf("  took %.1f s%n", (System.nanoTime() - start) / 1e9);
          }
        }
      }
    }
  }

  private Results fork(Contender contender, List<Workload> workloads)
      throws IOException, InterruptedException {
    List<String> notes = new ArrayList<>(List.of(setup()));
    List<Sample> samples = new ArrayList<>();
    List<String> args = new ArrayList<>(List.of(contender.name(), effort.name()));
    workloads.forEach(workload -> args.add(workload.name()));
    try (Scratch scratch = Scratch.create()) {
      String classPath = Jvm.CLASS_PATH;
      if (baseline != null && contender == Contender.BASELINE) {
        classPath = baseline.classPath(scratch.folder());
        notes.add("The baseline is Orrery " + baseline.version());
      }
      try (Jvm jvm = Jvm.start(classPath, flags(workloads.getFirst()), Fork.class, args)) {
        for (String line; (line = jvm.output().readLine()) != null; ) {
          if (line.startsWith(Fork.SAMPLE)) {
            samples.add(json.sample(line.substring(Fork.SAMPLE.length())));
          } else if (line.startsWith(Fork.NOTE)) {
            notes.add(line.substring(Fork.NOTE.length()));
          } else {
            System.err.println(line);
          }
        }
        String failure =
            contender.title() + " in " + workloads + "; the cause is on standard error";
        return new Results(notes, samples, jvm.succeeded() ? List.of() : List.of(failure));
      }
    }
  }

  private List<String> flags(Workload workload) {
    List<String> flags = new ArrayList<>();
    if (effort != Effort.SMOKE) {
      flags.addAll(workload.keepsLittle() ? SMALL_HEAP : LARGE_HEAP);
      if (workload.fillsLargeHeap()) {
        flags.add(TOUCH_HEAP);
      }
    }
    flags.addAll(tuning);
    OPENED.forEach(opened -> flags.add("--add-opens=" + opened + "=ALL-UNNAMED"));
    flags.add("--enable-native-access=ALL-UNNAMED");
    if (Runtime.version().feature() >= 23) {
      flags.add("--sun-misc-unsafe-memory-access=allow");
    }
    return flags;
  }

  /** What must be the same for two runs to be pooled. */
  String setup() {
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
