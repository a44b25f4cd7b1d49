package dev.orrery.examples.node;

import dev.orrery.Hosting;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Launcher;
import java.time.Duration;

/** One node of the example application. Start it as often as you like; all nodes are alike. */
public final class ExampleNode {
  private ExampleNode() {}

  public static void main(String[] args) {
    // The examples' logback.xml keeps Orrery quiet, but a server should say what it does.
    System.getProperties()
        .putIfAbsent("LOG_LEVEL", System.getenv().getOrDefault("LOG_LEVEL", "INFO"));
    Launcher.run(args, ExampleNode::start);
  }

  private static void start(Launch launch) {
    Node node = launch.node();
    Spec<Greeter> greeter =
        Spec.of(Greeter.class, Greeter.Host::new).named(Greeter.on(node.name()));
    node.group(Greeter.ALL).join(node.spawn(greeter));

    Spec<Counter> counter = Spec.of(Counter.class, Counter.Tally::new);
    launch.cluster().singleton(Counter.TICKETS, counter, Hosting.anywhere());
    launch
        .cluster()
        .entities(
            Counter.BY_ID, id -> counter, Hosting.anywhere().passivation(Duration.ofHours(1)));

    new HttpApi(launch).listen();
  }
}
