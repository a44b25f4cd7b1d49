package dev.orrery.examples.demo;

import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;

/** What mars and venus run: three named services each, and their share of the accounts. */
final class Planet {
  private Planet() {}

  public static void main(String[] args) throws InterruptedException {
    try (Cluster cluster = Cluster.join()) {
      Node node = cluster.node();
      node.spawn(Spec.of(Greeter.Hello.class, Greeter::new).named(Greeter.on(node.name())));
      node.spawn(Spec.of(Inspector.Message.class, Inspector::new).named(Inspector.on(node.name())));
      node.spawn(Spec.of(Alarm.Message.class, Alarm::new).named(Alarm.on(node.name())));
      node.awaitTermination();
    }
  }
}
