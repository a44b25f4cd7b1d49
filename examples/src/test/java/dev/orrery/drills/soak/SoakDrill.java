package dev.orrery.drills.soak;

import static dev.orrery.drills.ledger.Fleet.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Three nodes churn while visitors join, and then leave or are killed. */
class SoakDrill {
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("soak.minutes", 2));
  private static final int ROUNDS_PER_VISIT = 300;
  private static final int LEAST_VISITS = 6;

  /** A full collection would otherwise leave dead objects in place, to save moving the rest. */
  private static final Launch LAUNCH = Launch.of(SoakNode.class).jvm("-XX:MarkSweepDeadRatio=0");

  /** The sums over the three nodes. */
  private record Use(long rounds, long heapKib, long threads, long files) {}

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Any length may be asked.
  void heapThreadsAndFileDescriptorsStayFlat() {
    try (Lab lab = Lab.loopback("soak", "a", "b", "c")) {
      List<NodeProcess> nodes = lab.startAll(LAUNCH, "a", "b", "c");
      List<Use> uses = new ArrayList<>();
      long end = System.nanoTime() + LENGTH.toNanos();
      while (System.nanoTime() < end || uses.size() < LEAST_VISITS) {
        nodes.forEach(node -> node.ask("churn"));
        visit(lab, nodes, uses.size());
        uses.add(measure(nodes));
        System.out.println("After visit " + uses.size() + ": " + uses.getLast());
      }

      // The first third warms up. Pools and caches swing, so it is their low points that count.
      List<Use> middle = uses.subList(uses.size() / 3, 2 * uses.size() / 3);
      List<Use> last = uses.subList(2 * uses.size() / 3, uses.size());
      assertThat(growth(middle, last, Use::heapKib)).as("more KiB of heap").isLessThan(3 * 1024);
      assertThat(growth(middle, last, Use::threads)).as("more threads").isLessThan(3 * 5);
      assertThat(growth(middle, last, Use::files)).as("more file descriptors").isLessThan(3 * 3);
    }
  }

  private static void visit(Lab lab, List<NodeProcess> nodes, int number) {
    NodeProcess visitor = lab.startAll(LAUNCH, "visitor" + number).getFirst();
    visitor.ask("churn");
    patiently("the visitor's rounds")
        .until(() -> sum(List.of(visitor), "rounds") >= ROUNDS_PER_VISIT);
    if (number % 2 == 0) {
      visitor.terminate();
      visitor.awaitExit();
    } else {
      visitor.kill();
    }
    patiently("three members").until(() -> sum(nodes, "members") == 3 * 3);
    for (NodeProcess node : nodes) {
      long before = sum(List.of(node), "rounds");
      patiently("more rounds on " + node).until(() -> sum(List.of(node), "rounds") > before + 10);
    }
  }

  private static Use measure(List<NodeProcess> nodes) {
    nodes.forEach(node -> node.ask("pause"));
    patiently("the last short-lived service to go").until(() -> sum(nodes, "mayflies") == 0);
    return new Use(
        sum(nodes, "rounds"), sum(nodes, "heap"), sum(nodes, "threads"), sum(nodes, "files"));
  }

  private static long sum(List<NodeProcess> nodes, String question) {
    return nodes.stream().mapToLong(node -> Long.parseLong(node.ask(question))).sum();
  }

  private static long growth(List<Use> earlier, List<Use> later, ToLongFunction<Use> figure) {
    return later.stream().mapToLong(figure).min().orElseThrow()
        - earlier.stream().mapToLong(figure).min().orElseThrow();
  }
}
