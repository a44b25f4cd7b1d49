package dev.orrery.cluster.internal.node;

import com.typesafe.config.Config;
import dev.orrery.Registration;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.Member;
import dev.orrery.cluster.MemberEvent;
import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.arbiter.StoredArbiter;
import dev.orrery.cluster.internal.directory.Directory;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.link.Subsystem;
import dev.orrery.cluster.internal.membership.Membership;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.placement.ClusterPlacer;
import dev.orrery.cluster.internal.placement.PlacementView;
import dev.orrery.cluster.internal.settings.ArbiterSettings;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Tls;
import dev.orrery.internal.entity.Placer;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.internal.settings.Settings;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A runtime node with its membership, bus and links. Any thread may call. */
public final class ClusterNode implements Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);

  private final Inquiries inquiries = new Inquiries();
  private final List<Supplier<CompletionStage<?>>> handOvers = new CopyOnWriteArrayList<>();
  private final List<Supplier<Optional<String>>> objections = new CopyOnWriteArrayList<>();
  private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
  private final Config config;
  private final ClusterSettings settings;
  private final Fabric fabric;
  private final Links links;
  private final EventLog events;
  private final MemberList memberList;
  private final LocalNode node;
  private final ClusterPlacer placer;
  private @Nullable CompletableFuture<Void> drained;
  private volatile boolean closing;

  private ClusterNode(Config config, ClusterSettings settings, Fabric fabric) {
    this.config = config;
    this.settings = settings;
    this.fabric = fabric;
    this.links = fabric.links();
    this.events = new EventLog(fabric.machine().clock());
    this.memberList = new MemberList(links.self(), fabric.machine(), events);
    this.placer =
        new ClusterPlacer(config, settings, links, fabric.machine(), fabric.arbiter(), events);
    this.node = fabric.startNode(config, new Directory(links));
  }

  /** As {@link Cluster#join(Config, VertxOptions)}. */
  public static ClusterNode join(Config given, VertxOptions options) {
    return join(given, options, Optional.empty());
  }

  /** As {@link Cluster#join(Config, Vertx)}. */
  public static ClusterNode join(Config given, Vertx vertx) {
    return join(given, new VertxOptions().setEventLoopPoolSize(1), Optional.of(vertx));
  }

  private static ClusterNode join(Config given, VertxOptions options, Optional<Vertx> vertx) {
    Config config = Settings.resolve(given);
    Membership.shortenDnsCaches(config);
    ClusterSettings settings = ClusterSettings.from(config);
    Optional<Arbiter> arbiter =
        settings.arbiter().map(it -> StoredArbiter.open(it, settings.link().clusterName()));
    return join(config, settings, RealFabric.open(config, settings, options, vertx, arbiter));
  }

  /** Joins with the application's own database as the arbiter, in place of the setting. */
  public static ClusterNode join(Config given, VertxOptions options, DataSource database) {
    Config config = Settings.resolve(given);
    ArbiterSettings.refuseVoters(config);
    if (!config.getString("orrery.cluster.arbiter").isEmpty()) {
      throw Settings.refuse(
          config, "orrery.cluster.arbiter", "must be empty when a DataSource is the arbiter");
    }
    Membership.shortenDnsCaches(config);
    ClusterSettings settings = ClusterSettings.from(config);
    Optional<Arbiter> arbiter =
        Optional.of(StoredArbiter.on(database, settings.link().clusterName()));
    return join(
        config, settings, RealFabric.open(config, settings, options, Optional.empty(), arbiter));
  }

  /** Joins over a fabric, which is closed with the node. The config has its defaults. */
  public static ClusterNode join(Config config, ClusterSettings settings, Fabric fabric) {
    Undo undo = new Undo();
    undo.push(fabric::close);
    try {
      ClusterNode cluster = new ClusterNode(config, settings, fabric);
      undo.push(cluster.node::close);
      cluster.wire();
      fabric.drive();
      undo.push(cluster::sayGoodbye);
      new Arrival(settings, fabric, cluster.memberList).await();
      cluster.memberList.markArrived();
      cluster.node.beforeClose(cluster::awaitDrained);
      cluster.node.whenClosed(cluster::leave);
      return cluster;
    } catch (Throwable e) {
      undo.run(e);
      throw e;
    }
  }

  /** Attaches the state machines that run on the links, before those are driven. */
  private void wire() {
    links.attach(node.budget(), node.health());
    links.attach(Subsystem.INQUIRY, inquiries);
    links.attach(Subsystem.ROSTER, memberList);
    node.host().placeWith(placer);
    beforeLeaving(() -> placer.leave(closing));
    notReadyWhile(placer::notReady);
  }

  @Override
  public LocalNode node() {
    return node;
  }

  @Override
  public Member self() {
    return memberList.self();
  }

  @Override
  public List<Member> members() {
    return memberList.members();
  }

  @Override
  public Registration onMemberEvent(Consumer<? super MemberEvent> listener) {
    return memberList.subscribe(listener);
  }

  @Override
  public void close() {
    node.close();
  }

  /** The config with its defaults. */
  public Config config() {
    return config;
  }

  public ClusterSettings settings() {
    return settings;
  }

  /** The certificates that the bus uses now, if any. */
  public Optional<Tls> tls() {
    return fabric.tls();
  }

  /** Where the singletons and shards are, and why this node cannot host, if it cannot. */
  public PlacementView placement() {
    return placer.view();
  }

  /** What decides which units run here. */
  public Placer placer() {
    return placer;
  }

  /** The links, with their {@linkplain Links#stats counters}. */
  public Links links() {
    return links;
  }

  /** Whether that member, which may be this node, is up and has begun to leave. */
  public boolean isLeaving(Profile member) {
    return memberList.isLeaving(member);
  }

  /** Adds work that {@link #drain} starts and awaits. The stage must have its own deadline. */
  public void beforeLeaving(Supplier<CompletionStage<?>> handOver) {
    handOvers.add(handOver);
  }

  /** The node's one object of that class, which a layer above makes on first use. */
  public <T> T attachment(Class<T> type, Supplier<T> make) {
    return type.cast(attachments.computeIfAbsent(type, first -> make.get()));
  }

  /** What has happened lately, for the console. */
  public EventLog events() {
    return events;
  }

  /** The console's questions to other members. */
  public Inquiries inquiries() {
    return inquiries;
  }

  @Override
  public Optional<String> whyNotAlive() {
    return Optional.ofNullable(node.health().failure())
        .map(cause -> "the node has failed: " + cause);
  }

  /** Adds a check for {@link #whyNotReady}. It must not block. */
  public void notReadyWhile(Supplier<Optional<String>> objection) {
    objections.add(objection);
  }

  @Override
  public Optional<String> whyNotReady() {
    if (node.health().failure() != null) {
      return whyNotAlive();
    }
    if (links.isLeaving()) {
      return Optional.of("the node is leaving");
    }
    return objections.stream().flatMap(objection -> objection.get().stream()).findFirst();
  }

  @Override
  public synchronized CompletionStage<Void> drain() {
    if (drained == null) {
      links.announceLeaving();
      memberList.markLeaving(links.self());
      drained =
          CompletableFuture.allOf(
              handOvers.stream()
                  .map(handOver -> handOver.get().toCompletableFuture())
                  .toArray(CompletableFuture<?>[]::new));
    }
    return drained.minimalCompletionStage();
  }

  private void awaitDrained() {
    closing = true;
    if (node.health().failure() != null) {
      // Its links have ended, so the others take over when its leases run out.
      return;
    }
    await("hand over", drain(), placer.longestLeave().plus(settings.link().failureTimeout()));
  }

  private void sayGoodbye() {
    memberList.close();
    // The links keep their own deadline, unless the application has closed Vert.x under them.
    await("say goodbye", links.close(), settings.link().failureTimeout().plusSeconds(1));
  }

  private void leave() {
    if (node.health().failure() == null) {
      await("give up its seat", placer.retire(), placer.longestLeave());
    }
    sayGoodbye();
    fabric.close();
    LOG.info("Node {} has left the cluster", node.name());
  }

  private void await(String step, CompletionStage<Void> done, Duration limit) {
    CompletableFuture<Void> future = done.toCompletableFuture();
    if (!fabric.machine().await(future, "its node to " + step, limit.toNanos())) {
      LOG.warn("Node {} could not {} within {} ms", node.name(), step, limit.toMillis());
    } else if (future.state() == Future.State.FAILED) {
      LOG.warn("Node {} could not {}: {}", node.name(), step, future.exceptionNow().toString());
    }
  }
}
