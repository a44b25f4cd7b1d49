package dev.orrery.cluster.internal.node;

import com.typesafe.config.Config;
import dev.orrery.Registration;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.Member;
import dev.orrery.cluster.MemberEvent;
import dev.orrery.cluster.internal.bus.Bus;
import dev.orrery.cluster.internal.bus.ReservedPort;
import dev.orrery.cluster.internal.directory.Directory;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.link.Subsystem;
import dev.orrery.cluster.internal.membership.Membership;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.placement.ClusterPlacer;
import dev.orrery.cluster.internal.placement.PlacementView;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.internal.settings.Settings;
import io.vertx.core.VertxOptions;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A runtime node with its membership, bus and links. Any thread may call. */
public final class ClusterNode implements Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);

  private final Inquiries inquiries = new Inquiries();
  private final List<Supplier<CompletionStage<?>>> handOvers = new CopyOnWriteArrayList<>();
  private final List<Supplier<Optional<String>>> objections = new CopyOnWriteArrayList<>();
  private final Config config;
  private final ClusterSettings settings;
  private final Membership membership;
  private final Bus bus;
  private final Links links;
  private final MemberList memberList;
  private final LocalNode node;
  private final ClusterPlacer placer;
  private @Nullable CompletableFuture<Void> drained;

  private ClusterNode(Config config, ClusterSettings settings, Membership membership, Bus bus) {
    this.config = config;
    this.settings = settings;
    this.membership = membership;
    this.bus = bus;
    this.links = bus.links();
    this.memberList = new MemberList(membership.self());
    this.placer = new ClusterPlacer(config, settings, links, new SecureRandom());
    Directory directory = new Directory(links);
    this.node = LocalNode.clustered(config, membership.self().id(), bus.vertx(), directory);
    directory.attach(node.inbound());
  }

  /** As {@link Cluster#join(Config, VertxOptions)}. */
  public static ClusterNode join(Config given, VertxOptions options) {
    Config config = Settings.resolve(given);
    if (!config.getString("orrery.cluster.dns").isEmpty()) {
      Membership.shortenDnsCaches();
    }
    ClusterSettings settings = ClusterSettings.from(config);
    // Hazelcast would find this out too, but with a page of log.
    new ReservedPort(settings.bind(), "orrery.cluster.port").close();
    Deque<Runnable> undo = new ArrayDeque<>();
    try (ReservedPort busPort = new ReservedPort(settings.bindBus(), "orrery.cluster.bus-port")) {
      Endpoint advertisedBus = settings.advertisedBus().orPort(busPort.address().getPort());
      Membership membership = Membership.join(newId(config), advertisedBus, settings);
      undo.push(membership::close);
      Bus bus = Bus.start(membership, busPort, settings, options);
      undo.push(bus::close);
      ClusterNode cluster = new ClusterNode(config, settings, membership, bus);
      undo.push(cluster.node::close);
      cluster.wire();
      bus.drive();
      undo.push(cluster::sayGoodbye);
      new Arrival(settings, membership, bus, cluster.memberList).await();
      cluster.node.beforeClose(cluster::awaitDrained);
      cluster.node.whenClosed(cluster::leave);
      return cluster;
    } catch (Throwable e) {
      undo(undo, e);
      throw e;
    }
  }

  /** Runs every step, though what broke the start may break some of them too. */
  private static void undo(Deque<Runnable> steps, Throwable cause) {
    // An interrupt would cut the closing short.
    boolean interrupted = Thread.interrupted();
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (Throwable e) {
        LOG.warn("After a start that failed with {}, something did not close", cause.toString(), e);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Attaches the state machines that run on the links, before those are driven. */
  private void wire() {
    links.attach(Subsystem.INQUIRY, inquiries);
    links.attach(Subsystem.ROSTER, memberList);
    node.parts().placing.placeWith(placer);
    beforeLeaving(placer::leave);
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

  /** Where the singletons and shards are, and why this node cannot host, if it cannot. */
  public PlacementView placement() {
    return placer.view();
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

  /** The console's questions to other members. */
  public Inquiries inquiries() {
    return inquiries;
  }

  /** Whether Hazelcast has shut down under this node, which only a restart mends. */
  public boolean isBroken() {
    return !links.isLeaving() && !membership.isRunning();
  }

  /** Adds a check for {@link #notReady}. It must not block. */
  public void notReadyWhile(Supplier<Optional<String>> objection) {
    objections.add(objection);
  }

  /** Why this node should get no traffic from outside, if there is a reason. */
  public Optional<String> notReady() {
    if (links.isLeaving()) {
      return Optional.of("the node is leaving");
    }
    if (!membership.isRunning()) {
      return Optional.of("Hazelcast has shut down");
    }
    return objections.stream().flatMap(objection -> objection.get().stream()).findFirst();
  }

  /**
   * Tells the members that this node will leave, and hands over what it hosts. Services and links
   * run on until {@link #close}. It cannot be undone, and a second call gives the same stage.
   */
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

  private static NodeId newId(Config config) {
    long incarnation = new SecureRandom().nextLong();
    String name = config.getString("orrery.node.name");
    return new NodeId(
        name.isEmpty() ? "node-" + HexFormat.of().toHexDigits(incarnation, 6) : name, incarnation);
  }

  private void awaitDrained() {
    await("hand over", drain(), placer.longestLeave().plus(settings.link().failureTimeout()));
  }

  private void sayGoodbye() {
    memberList.close();
    // The links keep their own deadline, unless the application has closed Vert.x under them.
    await("say goodbye", links.close(), settings.link().failureTimeout().plusSeconds(1));
  }

  private void leave() {
    sayGoodbye();
    bus.close();
    membership.close();
    LOG.info("Node {} has left the cluster", node.name());
  }

  private void await(String step, CompletionStage<Void> done, Duration limit) {
    try {
      done.toCompletableFuture().copy().orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      LOG.warn("Node {} could not {}: {}", node.name(), step, String.valueOf(e.getCause()));
    }
  }
}
