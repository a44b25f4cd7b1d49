package dev.orrery.interop;

import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.cluster.testkit.TestCluster;

/** A service on member 1, as member 0 reaches it. */
final class Echo {
  private Echo() {}

  static <M> Handle<M> across(TestCluster cluster, Class<M> protocol, Service<M> service) {
    Key<M> key = Key.of(protocol.getName(), protocol);
    cluster.member(1).node().spawn(Spec.of(protocol, () -> service).named(key));
    return cluster.member(0).node().lookup(key);
  }
}
