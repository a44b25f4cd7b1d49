package dev.orrery.cluster.internal.admin;

import dev.orrery.Reason;
import dev.orrery.cluster.internal.link.LinkState;
import dev.orrery.cluster.internal.link.LinkStats;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.placement.PlacementView;
import dev.orrery.cluster.internal.placement.PlacementView.CharterView;
import dev.orrery.cluster.internal.placement.PlacementView.UnitView;
import dev.orrery.cluster.internal.placement.UnitState;
import dev.orrery.cluster.internal.sampling.Census;
import dev.orrery.cluster.internal.sampling.Sampler;
import dev.orrery.cluster.internal.settings.Tls;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.message.CallCounts;
import dev.orrery.internal.node.LocalNode;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The node's own counters, read when Prometheus asks. No message pays for Micrometer. */
final class Metrics {
  private static final int LINKS_REMEMBERED = 4096;

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  /** What each link had counted at the last scrape. A link that was down may come back. */
  private final SequencedMap<NodeId, LinkStats> counted = new LinkedHashMap<>();

  /** Totals over all links, which keep what a departed member added. */
  private final Map<ToLongFunction<LinkStats>, AtomicLong> linkTotals = new LinkedHashMap<>();

  private final ClusterNode cluster;
  private final Sampler sampler;
  private Census census;
  private List<LinkStats> links = List.of();
  private long handled;
  private PlacementView placement;

  Metrics(ClusterNode cluster, Sampler sampler) {
    this.cluster = cluster;
    this.sampler = sampler;
    this.census = sampler.census();
    this.placement = cluster.placement();
    addServices(cluster.node());
    addLinks();
    addLeases();
    if (cluster.tls().isPresent()) {
      addExpiry("bus", () -> cluster.tls().orElseThrow().expiry());
      addExpiry("ca", () -> cluster.tls().flatMap(Tls::caExpiry).orElseThrow());
    }
    addBuffers(cluster.node().budget());
    registry.getPrometheusRegistry().register(new TypeMetrics(sampler.types()));
    registry.getPrometheusRegistry().register(new JournalMetrics(cluster.node().journals()));
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  /** The text format, version 0.0.4. */
  synchronized String scrape() {
    refresh();
    return registry.scrape();
  }

  /** The node's own metrics, without the JVM's. */
  synchronized MetricSnapshots read() {
    refresh();
    return registry.getPrometheusRegistry().scrape(name -> name.startsWith("orrery_"));
  }

  private void refresh() {
    census = sampler.census();
    placement = cluster.placement();
    // The sum dips while a turn ends, and Prometheus would take that for a restart.
    handled = Math.max(handled, cluster.node().turns().handled());
    links = cluster.links().stats();
    links.forEach(this::count);
  }

  private void count(LinkStats link) {
    LinkStats before = counted.get(link.member().id());
    counted.putLast(link.member().id(), link);
    if (counted.size() > LINKS_REMEMBERED) {
      counted.pollFirstEntry();
    }
    linkTotals.forEach(
        (figure, total) -> {
          long now = figure.applyAsLong(link);
          long then = before == null ? 0 : figure.applyAsLong(before);
          total.addAndGet(now >= then ? now - then : now);
        });
  }

  private void addServices(LocalNode node) {
    gauge("ready", "1 if /readyz passes", () -> cluster.whyNotReady().isEmpty() ? 1 : 0);
    gauge("services", "Services and channels", () -> census.services());
    gauge("services.stuck", "Handlers that are stuck", () -> cluster.node().stuck().size());
    gauge("backlog", "Messages in all mailboxes", () -> census.backlog());
    gauge("backlog.longest", "Messages in the fullest mailbox", () -> census.longestBacklog());
    counter("messages", "Messages handled", () -> handled);
    for (Reason reason : Reason.values()) {
      counter(
          "dead.letters",
          "Messages that were not handled",
          () -> node.deadLetters().count(reason),
          "reason",
          reason.name().toLowerCase(Locale.ROOT));
    }
    counter(
        "dead.letters.missed",
        "Dead letters that slow listeners were not given",
        () -> node.deadLetters().missed());
    CallCounts calls = node.callCounts();
    counter("calls", "Asks and calls that have ended", calls::answered, "outcome", "answered");
    counter("calls", "Asks and calls that have ended", calls::failed, "outcome", "failed");
    gauge("calls.pending", "Asks and calls that have not ended", calls::pending);
    gauge("timers.pending", "Timers and call timeouts", () -> node.timers().pending());
  }

  private void addBuffers(Budget budget) {
    gauge("buffer.limit.bytes", "What all buffers together may hold", budget::limit);
    for (Budget.Use use : Budget.Use.values()) {
      String label = use.name().toLowerCase(Locale.ROOT);
      gauge("buffer.bytes", "What buffers hold", budget.of(use)::used, "use", label);
    }
  }

  private void addLinks() {
    gauge("members", "Members that are up, this node included", () -> cluster.members().size());
    gauge(
        "links.down", "Members without a link", () -> sum(l -> l.state() == LinkState.UP ? 0 : 1));
    gauge("link.queued.bytes", "Bytes waiting for a link", () -> sum(LinkStats::queuedBytes));
    gauge(
        "link.unacknowledged.bytes",
        "Bytes sent and not acknowledged",
        () -> sum(LinkStats::unacknowledgedBytes));
    linkTotal("link.sent.bytes", "Bytes sent to other nodes", LinkStats::bytesSent);
    linkTotal("link.received.bytes", "Bytes from other nodes", LinkStats::bytesReceived);
    linkTotal("link.sent.messages", "Messages sent to other nodes", LinkStats::messagesSent);
    linkTotal("link.received.messages", "Messages from other nodes", LinkStats::messagesReceived);
    linkTotal("link.resends", "Frames that were sent again", LinkStats::resends);
    linkTotal("link.epochs", "Times that a link has come up", LinkStats::epochs);
    counter("link.refusals", "Input that was not understood", cluster.links()::refusals);
  }

  void addExpiry(String certificate, Supplier<Instant> expiry) {
    gauge(
        "tls.expiry.timestamp.seconds",
        "When a certificate that is in use expires",
        () -> expiry.get().getEpochSecond(),
        "certificate",
        certificate);
  }

  private void addLeases() {
    gauge(
        "leases",
        "Singletons and shards held here",
        () -> units(unit -> unit.leaseMillis() > 0 ? 1 : 0));
    gauge(
        "leases.vacant",
        "Singletons and shards with no holder",
        () -> units(unit -> unit.holder().isEmpty() ? 1 : 0));
    gauge("entities", "Entities and singletons alive here", () -> units(UnitView::instances));
    gauge("voters.absent", "Voters without a link", () -> placement.absentVoters().size());
    counter("leases.acquired", "Leases won", () -> placement.counters().acquired());
    counter("leases.handed.over", "Leases handed over", () -> placement.counters().handedOver());
    counter("leases.lapsed", "Leases that ran out", () -> placement.counters().lapsed());
    counter(
        "suspensions", "Times that a unit was suspended", () -> placement.counters().suspended());
    gauge(
        "units.stuck",
        "Singletons and shards that cannot move, since a handler will not end",
        () -> units(unit -> unit.state() == UnitState.STUCK ? 1 : 0));
    gauge("cannot.host", "1 if it cannot host", () -> placement.problems().isEmpty() ? 0 : 1);
    gauge(
        "arbiter.failing",
        "1 if its last call to the arbiter failed",
        () -> placement.charter().flatMap(CharterView::arbiterProblem).isPresent() ? 1 : 0);
    PlacementMetrics byType = new PlacementMetrics(() -> placement);
    cluster.events().timeTakeOversWith(byType::tookOver);
    registry.getPrometheusRegistry().register(byType);
  }

  private long units(ToLongFunction<UnitView> figure) {
    return placement.units().stream().mapToLong(figure).sum();
  }

  private long sum(ToLongFunction<LinkStats> figure) {
    return links.stream().mapToLong(figure).sum();
  }

  private void linkTotal(String name, String help, ToLongFunction<LinkStats> figure) {
    AtomicLong total = new AtomicLong();
    linkTotals.put(figure, total);
    counter(name, help, total::get);
  }

  private void gauge(String name, String help, LongSupplier value, String... tags) {
    Gauge.builder("orrery." + name, value::getAsLong)
        .description(help)
        .tags(tags)
        .register(registry);
  }

  void counter(String name, String help, LongSupplier value, String... tags) {
    // Micrometer holds the first object weakly, so that is this one and not the supplier.
    FunctionCounter.builder("orrery." + name, this, metrics -> (double) value.getAsLong())
        .description(help)
        .tags(tags)
        .register(registry);
  }
}
