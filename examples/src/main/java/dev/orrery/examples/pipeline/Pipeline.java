package dev.orrery.examples.pipeline;

import com.typesafe.config.Config;
import dev.orrery.CallException;
import dev.orrery.Registration;
import dev.orrery.cluster.Cluster;
import dev.orrery.examples.siblings.Loopback;
import dev.orrery.examples.siblings.Siblings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Counts words on two other JVMs, and checks the totals against a plain count. */
public final class Pipeline {
  private static final String USAGE =
      """
      Usage: examples/run pipeline [FILE or FOLDER...]
      Counts the words of UTF-8 files. A folder, by default the current one, stands for the
      .txt, .md and .java files under it.""";
  private static final List<String> COUNTERS = List.of("counter-1", "counter-2");
  private static final String COUNTER_HEAP = "-Xmx256m";
  private static final int JOIN_SECONDS = 120;
  private static final int SHOWN = 10;

  private Pipeline() {}

  /** Exits with 1 if the totals differ or a node fails, and with 2 if a file cannot be read. */
  public static void main(String[] args) throws InterruptedException {
    if (List.of(args).contains("--help")) {
      System.out.println(USAGE);
      return;
    }
    try {
      List<Path> files = TextFiles.find(args.length == 0 ? List.of(".") : List.of(args));
      System.exit(run(files) ? 0 : 1);
    } catch (IOException e) {
      System.err.println(e.getMessage() + "\n" + USAGE);
      System.exit(2);
    } catch (CallException | CompletionException | IllegalStateException e) {
      System.err.println("The count failed: " + e.getMessage());
      System.exit(1);
    }
  }

  private static boolean run(List<Path> files) throws IOException, InterruptedException {
    Map<String, Long> expected = PlainCount.of(files);
    System.out.printf("Counting %,d files on %s.%n", files.size(), String.join(" and ", COUNTERS));
    List<Config> nodes = Loopback.cluster("reader", COUNTERS.get(0), COUNTERS.get(1));
    try (Siblings siblings = new Siblings(COUNTER_HEAP)) {
      for (Config counter : nodes.subList(1, nodes.size())) {
        siblings.start(Sibling.class, counter);
      }
      try (Cluster cluster = Cluster.join(nodes.getFirst())) {
        awaitMembers(cluster, nodes.size());
        long start = System.nanoTime();
        Map<String, Long> counts = Feeder.count(cluster.node(), COUNTERS, files);
        report(counts, (System.nanoTime() - start) / 1e9);
        boolean equal = counts.equals(expected);
        System.out.println(
            "The totals " + (equal ? "equal" : "DIFFER from") + " a plain single-threaded count.");
        return equal;
      }
    }
  }

  private static void awaitMembers(Cluster cluster, int count) throws InterruptedException {
    Semaphore changes = new Semaphore(0);
    Registration listening = cluster.onMemberEvent(event -> changes.release());
    try (listening) {
      while (cluster.members().size() < count) {
        if (!changes.tryAcquire(JOIN_SECONDS, TimeUnit.SECONDS)) {
          throw new IllegalStateException("Only " + cluster.members() + " have joined");
        }
      }
    }
  }

  private static void report(Map<String, Long> counts, double seconds) {
    counts.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(SHOWN)
        .forEach(word -> System.out.printf("%,14d  %s%n", word.getValue(), word.getKey()));
    long words = counts.values().stream().mapToLong(Long::longValue).sum();
    System.out.printf("%,d words, %,d different, in %.1f s.%n", words, counts.size(), seconds);
  }

  /** A counting node. */
  static final class Sibling {
    private Sibling() {}

    public static void main(String[] args) throws InterruptedException {
      try (Cluster cluster = Cluster.join()) {
        Counter.start(cluster.node());
        cluster.node().awaitTermination();
      }
    }
  }
}
