package dev.orrery.drills.placement;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static dev.orrery.drills.placement.TenantNode.IDS;
import static dev.orrery.drills.placement.TenantNode.UNITS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;

/** Singletons and entities on real processes, with the default settings. */
class PlacementDrill {
  private static final Launch NODE = Launch.of(TenantNode.class);
  private static final Duration TAKE_OVER = Duration.ofSeconds(15);

  private record Handled(long number, long atNanos) {
    long id() {
      return number % IDS;
    }
  }

  @Test
  void theTwoOldestLeaveTogetherAndNothingIsLost() {
    try (Lab lab = Lab.loopback("oldest-leave", "a", "b", "c", "d", "e")) {
      List<NodeProcess> nodes = new ArrayList<>(lab.startAll(NODE, "a"));
      nodes.addAll(lab.startAll(NODE, "b"));
      nodes.addAll(lab.startAll(NODE, "c", "d", "e"));
      hostWithTheSingletonOnTheFirst(nodes);
      NodeProcess sender = nodes.getLast();
      sender.ask("stream");
      awaitEveryId(nodes, System.nanoTime());

      List<NodeProcess> oldest = nodes.subList(0, 2);
      oldest.forEach(NodeProcess::terminate);
      oldest.forEach(NodeProcess::awaitExit);
      awaitEveryId(nodes.subList(2, 5), System.nanoTime());

      long sent = Long.parseLong(sender.ask("stop"));
      until(() -> handled(nodes).size() >= sent || !lines(nodes, "dead ").isEmpty());
      assertThat(lines(nodes, "dead ")).isEmpty();
      assertThat(handled(nodes)).hasSize((int) sent);
      assertInOrderAndOnce(nodes);
    }
  }

  @Test
  void aHostThatIsKilledInMidHandOverIsReplacedAndWhatWaitedArrives() {
    try (Lab lab = Lab.loopback("killed-in-hand-over", "a", "b", "c")) {
      // The drain must still be under way when the kill comes, however slow the machine is.
      Launch launch = NODE.settings("orrery.cluster.placement.drain-timeout = 2m");
      List<NodeProcess> nodes = lab.startAll(launch, "a", "b", "c");
      hostWithTheSingletonOnTheFirst(nodes);
      NodeProcess victim = nodes.getFirst();
      NodeProcess sender = nodes.getLast();
      sender.ask("stream");
      awaitEveryId(nodes, System.nanoTime());

      victim.ask("hang");
      victim.terminate();
      until(
          () ->
              victim.ask("count DRAINING").equals("1") && count(victim, "ELSEWHERE") == UNITS - 1);
      long sentSinceWithdrawal = Long.parseLong(sender.ask("sent"));
      long killedAt = System.nanoTime();
      victim.kill();

      assertTakenOver("a kill in mid hand-over", nodes.subList(1, 3), killedAt);
      long sent = Long.parseLong(sender.ask("stop"));
      // All that is missing was in the mailbox of the singleton that hung.
      List<Long> owed =
          LongStream.range(0, sent)
              .filter(number -> number >= sentSinceWithdrawal || number % IDS != 0)
              .boxed()
              .toList();
      until(() -> handled(nodes).stream().map(Handled::number).collect(toSet()).containsAll(owed));
      assertInOrderAndOnce(nodes);
    }
  }

  @Test
  void anotherNodeTakesOverWithinFifteenSecondsOfAFreezeAndOfAKill() {
    try (Lab lab = Lab.loopback("take-over", "a", "b", "c")) {
      List<NodeProcess> nodes = new ArrayList<>(lab.startAll(NODE, "a"));
      nodes.addAll(lab.startAll(NODE, "b", "c"));
      NodeProcess oldest = nodes.getFirst();
      NodeProcess sender = nodes.getLast();
      // The sender only votes, so the singleton has one place to go each time.
      hostWithTheSingletonOnTheFirst(nodes.subList(0, 2));
      sender.ask("stream");
      awaitEveryId(nodes, System.nanoTime());

      long frozenAt = System.nanoTime();
      oldest.freeze();
      assertTakenOver("a freeze of the oldest", List.of(nodes.get(1)), frozenAt);

      oldest.thaw();
      until(() -> oldest.log().contains("lease has lapsed") && count(oldest, "SERVING") > 0);
      awaitSettled(nodes.subList(0, 2));
      assertThat(oldest.ask("singleton")).isEqualTo("[b]");

      long killedAt = System.nanoTime();
      nodes.get(1).kill();
      assertTakenOver("a kill", List.of(oldest), killedAt);
      assertInOrderAndOnce(nodes);
    }
  }

  @Test
  void aMillionEntitiesLiveOnThreeNodesWithHalfAGibibyteEach() {
    int each = 333_334;
    try (Lab lab = Lab.loopback("million", "a", "b", "c")) {
      List<NodeProcess> nodes = lab.startAll(NODE.jvm("-Xmx512m"), "a", "b", "c");
      nodes.forEach(node -> node.ask("host"));
      awaitSettled(nodes);

      for (NodeProcess node : nodes) {
        assertThat(node.ask("add " + node.name() + "-entity- " + each)).isEqualTo("" + each);
      }
      // The first that were started still have their state, and another node reaches them.
      assertThat(nodes.getLast().ask("add a-entity- 10000")).isEqualTo("20000");

      int live = 0;
      for (NodeProcess node : nodes) {
        int instances = Integer.parseInt(node.ask("instances"));
        System.out.printf("%s: %,d entities in %s MiB%n", node, instances, node.ask("heap"));
        live += instances;
      }
      assertThat(live).isEqualTo(3 * each);
    }
  }

  private static void hostWithTheSingletonOnTheFirst(List<NodeProcess> nodes) {
    NodeProcess first = nodes.getFirst();
    first.ask("host");
    until(() -> count(first, "SERVING") == UNITS);
    nodes.stream().skip(1).forEach(node -> node.ask("host"));
    awaitSettled(nodes);
    assertThat(nodes.getLast().ask("singleton")).isEqualTo("[" + first.name() + "]");
  }

  private static void awaitSettled(List<NodeProcess> hosts) {
    until(
        () -> {
          List<Integer> shares = hosts.stream().map(node -> count(node, "SERVING")).toList();
          return !shares.contains(0) && shares.stream().mapToInt(n -> n).sum() == UNITS;
        });
  }

  private static void assertTakenOver(String fault, List<NodeProcess> heirs, long faultAt) {
    Duration took = Duration.ofNanos(awaitEveryId(heirs, faultAt) - faultAt);
    System.out.printf("Take-over after %s: %d ms%n", fault, took.toMillis());
    assertThat(took).isLessThan(TAKE_OVER);
  }

  /** Waits until these nodes have handled a message for each id since then, and says when. */
  private static long awaitEveryId(List<NodeProcess> nodes, long since) {
    Callable<Map<Long, Long>> firsts =
        () ->
            handled(nodes).stream()
                .filter(message -> message.atNanos() > since)
                .collect(toMap(Handled::id, Handled::atNanos, Math::min));
    return Collections.max(patiently().until(firsts, seen -> seen.size() == IDS).values());
  }

  private static void assertInOrderAndOnce(List<NodeProcess> nodes) {
    for (List<Handled> ofOneId :
        handled(nodes).stream().collect(groupingBy(Handled::id)).values()) {
      assertThat(ofOneId.stream().map(Handled::number).toList()).isSorted().doesNotHaveDuplicates();
    }
  }

  /** In the order of the machine's clock, which all the processes share. */
  private static List<Handled> handled(List<NodeProcess> nodes) {
    return lines(nodes, "handled ").stream()
        .map(line -> line.split(" ", -1))
        .map(words -> new Handled(Long.parseLong(words[1]), Long.parseLong(words[2])))
        .sorted(Comparator.comparingLong(Handled::atNanos))
        .toList();
  }

  private static List<String> lines(List<NodeProcess> nodes, String prefix) {
    return nodes.stream()
        .flatMap(node -> node.lines().stream())
        .filter(line -> line.startsWith(prefix))
        .toList();
  }

  private static int count(NodeProcess node, String state) {
    return Integer.parseInt(node.ask("count " + state));
  }

  private static void until(Callable<Boolean> condition) {
    patiently().until(condition);
  }

  private static ConditionFactory patiently() {
    return await().atMost(PATIENCE).pollInterval(Duration.ofMillis(250));
  }
}
