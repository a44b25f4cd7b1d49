package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.sampling.ServiceType;
import dev.orrery.cluster.internal.sampling.Types;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.stream.Collectors;

/** The metrics that have a service's type as a label. {@link Types} caps those. */
record TypeMetrics(Types types) implements MultiCollector {
  @Override
  public MetricSnapshots collect() {
    ByType<ServiceType> all =
        new ByType<>(types.all().stream().collect(Collectors.toMap(it -> it.name, it -> it)));
    return MetricSnapshots.of(
        all.gauge("type_services", "Services that are alive", ServiceType::services),
        all.counter("type_messages", "Messages taken from mailboxes", ServiceType::messages),
        all.counter("type_busy_seconds", "Running time, sampled", it -> it.busyMillis.sum() / 1e3),
        all.counter("failures", "Exceptions that reached supervision", it -> it.failures.sum()),
        all.counter("restarts", "Restarts of services", it -> it.restarts.sum()),
        all.histogram("call_seconds", "How long asks and calls took, sampled", it -> it.calls),
        all.histogram(
            "mailbox_wait_seconds", "How long a backlog lasted, sampled", it -> it.waits));
  }
}
