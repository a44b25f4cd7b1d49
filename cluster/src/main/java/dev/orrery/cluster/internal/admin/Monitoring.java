package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.sampling.Sampler;
import io.micrometer.core.instrument.MeterRegistry;

/** A node's one sampler and its metrics, which the admin port and the application share. */
public final class Monitoring {
  final Sampler sampler;
  final Metrics metrics;
  private final ClusterNode cluster;

  private Monitoring(ClusterNode cluster) {
    this.cluster = cluster;
    sampler = Sampler.start(cluster.node(), cluster.events());
    cluster.node().whenClosed(sampler::close);
    metrics = new Metrics(cluster, sampler);
  }

  public static Monitoring of(ClusterNode cluster) {
    return cluster.attachment(Monitoring.class, () -> new Monitoring(cluster));
  }

  /** Keeps the metrics in that registry until the node closes. */
  public void mirrorIn(MeterRegistry registry) {
    Mirror mirror = new Mirror(metrics, registry);
    mirror.refresh();
    cluster.node().whenClosed(mirror::remove);
  }
}
