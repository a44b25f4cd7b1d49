package dev.orrery.examples.demo;

import dev.orrery.Hosting;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;
import dev.orrery.durable.Journal;

/** What mars and venus run: three named services each, and their share of the accounts. */
final class Planet {
  private Planet() {}

  public static void main(String[] args) throws InterruptedException {
    try (Journal journal = Journal.open();
        Cluster cluster = Cluster.join()) {
      Node node = cluster.node();
      cluster.entities(
          Account.KEY, id -> journal.spec(Account.TYPE, id, Account::new), Hosting.anywhere());
      node.spawn(Spec.of(Greeter.Hello.class, Greeter::new).named(Greeter.on(node.name())));
      node.spawn(Spec.of(Inspector.Message.class, Inspector::new).named(Inspector.on(node.name())));
      node.spawn(Spec.of(Alarm.Message.class, Alarm::new).named(Alarm.on(node.name())));
      node.awaitTermination();
    }
  }
}
