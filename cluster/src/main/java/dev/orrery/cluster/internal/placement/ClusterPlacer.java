package dev.orrery.cluster.internal.placement;

import com.typesafe.config.Config;
import dev.orrery.Hosting;
import dev.orrery.TakeOver;
import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.entity.Hosted;
import dev.orrery.internal.entity.Placer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Placement as the rest of a cluster's node sees it. Any thread may call. */
public final class ClusterPlacer implements Placer {
  private static final Logger LOG = LoggerFactory.getLogger(Placement.class);

  /** One signal must be able to name every unit of a node. */
  private static final int MAX_ASK_BYTES = 60_000;

  private final Links links;
  private final PlacementSettings settings;
  private final Placement placement;
  private int askBytes;
  private boolean saidNotQuick;

  /**
   * Attaches placement to links that are not driven yet. It may block on DNS.
   *
   * @throws com.typesafe.config.ConfigException naming the setting that is wrong
   */
  public ClusterPlacer(
      Config config,
      ClusterSettings cluster,
      Links links,
      Machine machine,
      Optional<Arbiter> arbiter,
      EventLog events) {
    this.links = links;
    this.settings =
        arbiter.isPresent()
            ? PlacementSettings.withArbiter(config)
            : PlacementSettings.from(config, cluster, links.self());
    this.placement =
        Placement.on(links, settings, arbiter, machine.clock()::millis, machine.random(), events);
  }

  /**
   * Reads the settings as a node would, without joining.
   *
   * @throws com.typesafe.config.ConfigException naming the setting that is wrong
   */
  public static void check(Config config, ClusterSettings cluster) {
    PlacementSettings.from(
        config,
        cluster,
        new Profile(new NodeId("", 0), cluster.advertised(), cluster.advertisedBus(), Set.of()));
  }

  @Override
  public synchronized void offer(Hosted hosted, Hosting hosting) {
    String node = links.self().name();
    Optional<String> missing = hosting.role().filter(role -> !links.self().roles().contains(role));
    if (missing.isPresent()) {
      LOG.info(
          "Node {} leaves {} to others, as '{}' is not among its orrery.cluster.roles",
          node,
          hosted,
          missing.get());
      return;
    }
    if (settings.terms().voters().isEmpty()) {
      throw new IllegalStateException(
          "Node %s cannot host %s: with orrery.cluster.dns, orrery.cluster.voters must name the voters"
              .formatted(node, hosted));
    }
    int bytes = Wire.askBytes(new Layout(hosted.name(), hosted.shards()));
    if (askBytes + bytes > MAX_ASK_BYTES) {
      throw new IllegalStateException(
          "Node %s cannot host %s: it has too many singletons and types; make the singletons entities"
              .formatted(node, hosted));
    }
    askBytes += bytes;
    placement.offer(hosted, isQuick(hosted, hosting));
  }

  private boolean isQuick(Hosted hosted, Hosting hosting) {
    if (settings.hasArbiter()) {
      return hosting
          .takeOver()
          .map(TakeOver.QUICK::equals)
          .orElse(hosted.shards() != Hosted.SINGLETON);
    }
    if (hosting.takeOver().equals(Optional.of(TakeOver.QUICK)) && !saidNotQuick) {
      saidNotQuick = true;
      LOG.warn(
          "Node {} hosts {} with TakeOver.AFTER_STOP, as it does all others: QUICK needs"
              + " orrery.cluster.arbiter",
          links.self().name(),
          hosted);
    }
    return false;
  }

  @Override
  public List<String> problems() {
    return placement.problems();
  }

  /** As {@link Placement#leave}. */
  public CompletionStage<Void> leave(boolean closing) {
    return placement.leave(closing);
  }

  /** As {@link Placement#retire}. */
  public CompletionStage<Void> retire() {
    return placement.retire();
  }

  /** How long {@link #leave} may take: the hand-over, then a lease for a handler that is stuck. */
  public Duration longestLeave() {
    return Duration.ofNanos(settings.leaveNanos());
  }

  /** Says so while this node is a voter that grants nothing yet: no other may be restarted then. */
  public Optional<String> notReady() {
    return placement.isReady()
        ? Optional.empty()
        : Optional.of("the node is a voter that has only just started");
  }

  /** The units, their holders and this node's counters. */
  public PlacementView view() {
    return placement.view();
  }
}
