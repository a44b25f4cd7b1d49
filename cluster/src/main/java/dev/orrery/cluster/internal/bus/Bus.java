package dev.orrery.cluster.internal.bus;

import dev.orrery.Registration;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.membership.Membership;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Tls;
import dev.orrery.cluster.internal.settings.TlsWatch;
import dev.orrery.internal.limit.EventLoopWatch;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.limit.LogLimit;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.internal.WorkerPool;
import io.vertx.core.net.NetClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A clustered Vert.x that drives the links. They run on the event loop that already reads and
 * writes the bus's sockets, so a frame changes threads on neither side. Nothing else runs on it.
 */
public final class Bus implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Bus.class);
  private static final long TICK_MILLIS = 20;
  private static final long TICKS_PER_SWEEP = 50;
  private static final long IDLE_WORKER_SECONDS = 2;
  private static final int STALLED_TIMEOUTS = 5;

  private final Vertx vertx;
  private final Context context;
  private final Membership membership;
  private final Duration closeTimeout;
  private final BusTransport transport;
  private final BusRouting routing;
  private final Links links;
  private final Pulse pulse;
  private final Linger linger = new Linger();
  private final Optional<TlsWatch> tls;
  private final List<Registration> watches = new CopyOnWriteArrayList<>();
  private final LogLimit logLimit = new LogLimit(System::nanoTime);
  private List<Profile> members = List.of();
  private long ticks;

  private Bus(
      Vertx vertx,
      BusRouting routing,
      VertxOptions options,
      Membership membership,
      ClusterSettings settings) {
    this.vertx = vertx;
    this.routing = routing;
    this.context = routing.busContext().result();
    context.exceptionHandler(this::reportUncaught);
    this.membership = membership;
    this.closeTimeout = settings.link().failureTimeout();
    this.pulse = new Pulse(System::nanoTime, STALLED_TIMEOUTS * closeTimeout.toNanos());
    EventBusOptions bus = options.getEventBusOptions();
    NetClient trials = vertx.createNetClient(BusOptions.client(bus));
    this.transport = new BusTransport(vertx.eventBus(), trials);
    routing.beforeConnecting(transport::reachable);
    this.links =
        new Links(membership.self(), settings.link(), System::nanoTime, this::onLoop, transport);
    this.tls =
        settings
            .tls()
            .map(
                it ->
                    TlsWatch.start(
                        it, next -> BusTls.install(next, bus, vertx.eventBus(), trials)));
  }

  /** Starts Vert.x with its bus on the reserved port. Blocks. */
  public static Bus start(
      Membership membership, ReservedPort port, ClusterSettings settings, VertxOptions given) {
    VertxOptions options = BusOptions.of(given, settings, port.address(), membership.self().bus());
    BusRouting routing = new BusRouting(membership, port::close);
    Vertx vertx;
    try {
      vertx =
          await(
              Vertx.builder()
                  .with(options)
                  .withTransport(EventLoops.transport(options))
                  .withClusterManager(routing)
                  .buildClustered());
    } catch (CompletionException e) {
      throw new IllegalStateException(
          "The event bus did not start on " + port.address() + ": " + e.getCause(), e.getCause());
    } catch (LinkageError e) {
      throw new IllegalStateException(
          "The event bus did not start: every jar of Netty on the class path must be of version"
              + " 4.2, and every one of Vert.x of version 5. "
              + e,
          e);
    }
    try {
      endIdleWorkers((VertxInternal) vertx);
      return new Bus(vertx, routing, options, membership, settings);
    } catch (Throwable e) {
      close(vertx, settings.link().failureTimeout(), membership.self());
      throw e;
    }
  }

  /** Vert.x starts a thread for each of a pool's first 20 tasks, and would keep them all. */
  private static void endIdleWorkers(VertxInternal vertx) {
    for (WorkerPool pool : List.of(vertx.workerPool(), vertx.internalWorkerPool())) {
      if (pool.executor() instanceof ThreadPoolExecutor threads) {
        threads.setKeepAliveTime(IDLE_WORKER_SECONDS, TimeUnit.SECONDS);
        threads.allowCoreThreadTimeOut(true);
      }
    }
  }

  public Vertx vertx() {
    return vertx;
  }

  public Links links() {
    return links;
  }

  /** The certificates in use, if any are. */
  public Optional<Tls> tls() {
    return tls.map(TlsWatch::current);
  }

  /** What went wrong when that member was last dialled. */
  public Optional<String> trouble(Profile member) {
    return transport.trouble(member);
  }

  /** Fails the node if the links' thread, an event loop or Hazelcast dies before {@link #close}. */
  public void watch(Health health) {
    watches.add(EventLoopWatch.start(vertx, "the node's Vert.x", health));
    watches.add(
        health.require(membership::isRunning, "Hazelcast has shut down, or met a fatal error"));
    watches.add(
        health.require(
            pulse::isBeating,
            "the links' thread has done nothing for "
                + STALLED_TIMEOUTS
                + " times orrery.cluster.failure-timeout"));
  }

  /** Begins to feed the links, which must have their listeners by now. */
  public void drive() {
    onLoop(
        () -> {
          vertx
              .eventBus()
              .consumer(
                  BusRouting.address(membership.self().bus()),
                  message -> {
                    if (message.body() instanceof byte[] frame) {
                      // A new member's hello may be quicker than the next tick.
                      updateMembers();
                      links.receive(frame);
                      linger.after(frame);
                    }
                  });
          vertx.setPeriodic(1, TICK_MILLIS, timer -> tick());
        });
  }

  /** Closes Vert.x. Blocks, but not for ever on a verticle or a frozen peer. */
  @Override
  public void close() {
    watches.forEach(Registration::close);
    tls.ifPresent(TlsWatch::close);
    close(vertx, closeTimeout, membership.self());
  }

  private static void close(Vertx vertx, Duration closeTimeout, Profile self) {
    try {
      vertx
          .close()
          .toCompletionStage()
          .toCompletableFuture()
          .orTimeout(2 * closeTimeout.toMillis(), TimeUnit.MILLISECONDS)
          .join();
    } catch (CompletionException e) {
      LOG.warn("Vert.x did not close cleanly on node {}", self.name(), e.getCause());
    }
  }

  /**
   * For each frame that a broken connection leaves unwritten, the bus fails a promise that always
   * claims to be complete, and throws. The link resends those frames, so that is no news.
   */
  private void reportUncaught(Throwable e) {
    if (e instanceof Error) {
      // Even the bus's own reading may have lost bytes in the middle of a frame.
      links.fail(e);
      return;
    }
    StackTraceElement[] stack = e.getStackTrace();
    Handler<Throwable> application = vertx.exceptionHandler();
    if (stack.length > 0 && stack[0].getClassName().equals(Promise.class.getName())) {
      LOG.trace("The bus could not write a frame", e);
    } else if (application != null) {
      Thread.startVirtualThread(() -> application.handle(e));
    } else {
      logLimit.error(LOG, "Uncaught exception on the bus of node {}", membership.self().name(), e);
    }
  }

  private void tick() {
    pulse.beat();
    updateMembers();
    links.tick();
    if (++ticks % TICKS_PER_SWEEP == 0) {
      transport.forgetAllBut(members).forEach(routing::forget);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The list is replaced when it changes.
  private void updateMembers() {
    List<Profile> current = membership.members();
    if (current != members) {
      members = current;
      links.members(current);
    }
  }

  private void onLoop(Runnable task) {
    try {
      linger.taskGiven();
      context.runOnContext(
          nothing -> {
            linger.beforeTask();
            task.run();
          });

    } catch (RejectedExecutionException e) {
      LOG.debug("Vert.x has closed, so the links run no more tasks", e);
    }
  }

  private static <T> T await(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
