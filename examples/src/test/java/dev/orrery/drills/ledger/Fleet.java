package dev.orrery.drills.ledger;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.node.DrillNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The {@link DrillNode}s that are running in a lab. */
public final class Fleet implements AutoCloseable {
  private final Map<String, NodeProcess> running = new TreeMap<>();
  private final Lab lab;
  private final Launch launch;

  /** Closing the fleet closes the lab. */
  public Fleet(Lab lab, String... jvmFlags) {
    this.lab = lab;
    this.launch = Launch.of(DrillNode.class, lab.directory().toString()).jvm(jvmFlags);
  }

  /** Polls gently, since the nodes need the processors. */
  public static ConditionFactory patiently(String what) {
    return Awaitility.await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .atMost(PATIENCE);
  }

  public Lab lab() {
    return lab;
  }

  /** Starts these at once, and waits until all that run are one cluster. */
  public void start(String... names) {
    join(Stream.of(names).map(this::launch).toArray(NodeProcess[]::new));
  }

  /** Starts a node that is no part of the fleet until it is given to {@link #join}. */
  public NodeProcess launch(String name) {
    return lab.start(name, launch);
  }

  /** Takes in nodes that are starting, and waits until all that run are one cluster. */
  public void join(NodeProcess... starting) {
    Stream.of(starting).forEach(node -> running.put(node.name(), node.awaitReady()));
    awaitOneCluster();
  }

  public NodeProcess get(String name) {
    return running.get(name);
  }

  public List<NodeProcess> all() {
    return running.values().stream().filter(NodeProcess::isAlive).toList();
  }

  public List<NodeProcess> except(NodeProcess node) {
    return all().stream().filter(other -> !other.equals(node)).toList();
  }

  /** The member that Hazelcast has in charge. */
  public NodeProcess oldest() {
    return get(all().getFirst().ask("by-age").split(" ", 2)[0]);
  }

  /** Waits until all have links to all, and Hazelcast has the same list on each. */
  public void awaitOneCluster() {
    String everyone = all().toString();
    patiently("one cluster")
        .untilAsserted(
            () ->
                all()
                    .forEach(n -> assertThat(n.ask("members")).as("on %s", n).isEqualTo(everyone)));
    patiently("one list of members")
        .until(
            () -> all().stream().map(n -> n.ask("by-age")).distinct().toList(), l -> l.size() == 1);
  }

  @Override
  public void close() {
    lab.close();
  }
}
