package dev.orrery.cluster.internal.launcher;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.Node;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Launcher.Application;
import dev.orrery.cluster.internal.admin.AdminServer;
import dev.orrery.cluster.internal.admin.AdminSettings;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.internal.registry.Resident;
import io.vertx.core.VertxOptions;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.ExitCode;

/**
 * The life of a launched node. One thread starts it and another stops it, so that a third can keep
 * the deadline whatever the application does.
 */
final class NodeProcess implements Launch {
  private static final Logger LOG = LoggerFactory.getLogger("dev.orrery.cluster.Launcher");

  private static final Duration SHUTDOWN_HOOKS_GRACE = Duration.ofSeconds(2);
  private static final Duration POLL = Duration.ofMillis(100);

  private final Config config;
  private final StopSettings settings;
  private final Application application;
  private final Deque<AutoCloseable> steps = new ConcurrentLinkedDeque<>();
  private final Deque<AutoCloseable> lastSteps = new ConcurrentLinkedDeque<>();

  /** Completes with the exit status when something asks for the stop. */
  private final CompletableFuture<Integer> asked = new CompletableFuture<>();

  /** Completes with the exit status when the node has left, or the deadline has passed. */
  private final CompletableFuture<Integer> ended = new CompletableFuture<>();

  private volatile @Nullable ClusterNode cluster;
  private volatile boolean started;
  private volatile boolean closing;

  NodeProcess(Config config, StopSettings settings, Application application) {
    this.config = config;
    this.settings = settings;
    this.application = application;
  }

  /** Blocks until the process should end, and returns its exit status. */
  int run(AdminSettings admin, Logs logs) {
    Signals.on("TERM", () -> asked.complete(ExitCode.OK));
    Signals.on("INT", () -> asked.complete(ExitCode.OK));
    Signals.on("HUP", logs::reopen);
    // For an application that calls System.exit.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stopAndWait(logs), "orrery-exit"));
    // Now, since a failed node may have no memory to start a thread with.
    Thread.ofPlatform().name("orrery-deadline").daemon().start(this::keepDeadline);
    Thread starter = Thread.ofPlatform().name("orrery-start").start(() -> start(admin, logs));
    int status = asked.join();
    Thread.ofPlatform().name("orrery-stop").start(() -> stop(starter, status));
    return ended.join();
  }

  @Override
  public ClusterNode cluster() {
    return Objects.requireNonNull(cluster);
  }

  @Override
  public Node node() {
    return cluster().node();
  }

  @Override
  public Config config() {
    return config;
  }

  @Override
  public boolean isStopping() {
    return asked.isDone() || cluster().links().isLeaving();
  }

  @Override
  public void onStop(AutoCloseable step) {
    steps.push(step);
  }

  @Override
  public void afterStop(AutoCloseable step) {
    lastSteps.push(step);
  }

  private void start(AdminSettings adminSettings, Logs logs) {
    try {
      // First, so that probes are answered during a slow join. It ends with the process.
      AdminServer admin = AdminServer.listen(adminSettings);
      ClusterNode joined = ClusterNode.join(config, new VertxOptions());
      cluster = joined;
      joined.notReadyWhile(this::objection);
      joined.node().beforeClose(this::closing);
      admin.serve(joined);
      admin.count("log.dropped", "Lines that a slow log has cost", logs::dropped);
      application.start(this);
      started = true;
      LOG.info("Node {} has started; its console is at {}", node().name(), admin.url());
    } catch (Throwable e) {
      failed(e);
    }
  }

  private void failed(Throwable e) {
    if (asked.isDone()) {
      LOG.debug("The start was cut short", e);
    } else if (e instanceof ConfigException
        || (e instanceof IllegalStateException && cluster == null)) {
      // These say all there is to say, and a stack would bury it.
      LOG.error("Cannot start: {}", e.getMessage());
    } else {
      LOG.error("Cannot start: {}", e.toString(), e);
    }
    asked.complete(e instanceof ConfigException ? ExitCode.USAGE : ExitCode.SOFTWARE);
  }

  private Optional<String> objection() {
    if (asked.isDone()) {
      return Optional.of("the node is stopping");
    }
    return started ? Optional.empty() : Optional.of("the application is starting");
  }

  private void stop(Thread starter, int status) {
    try {
      boolean serving = started && !closing && !hasFailed();
      if (!started) {
        starter.interrupt();
        // It may never end, if it is the one that called System.exit.
        starter.join(settings.timeout().dividedBy(2));
      }
      ClusterNode joined = cluster;
      if (joined != null) {
        LOG.info("Node {} is stopping", joined.node().name());
        if (serving) {
          Thread.sleep(settings.unreadyDelay());
        }
        if (!closing) {
          runSteps(steps);
        }
        joined.close();
        runSteps(lastSteps);
      }
      ended.complete(hasFailed() ? ExitCode.SOFTWARE : status);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The node is closing, perhaps because the application closed it. */
  private void closing() {
    closing = true;
    asked.complete(ExitCode.OK);
    runSteps(steps);
  }

  private static void runSteps(Deque<AutoCloseable> steps) {
    for (AutoCloseable step; (step = steps.poll()) != null; ) {
      try {
        step.close();
      } catch (Throwable e) {
        LOG.error("A step given to onStop or afterStop failed", e);
      }
    }
  }

  private void stopAndWait(Logs logs) {
    asked.complete(ExitCode.OK);
    ended.join();
    logs.finish();
  }

  private boolean hasFailed() {
    ClusterNode joined = cluster;
    return joined != null && joined.node().health().failure() != null;
  }

  /** Ends the process in time, even if the heap stays full. So it waits without allocating. */
  private void keepDeadline() {
    Runtime runtime = Runtime.getRuntime();
    while (!asked.isDone() && !hasFailed()) {
      pause(POLL);
    }
    try {
      pause(settings.timeout());
      if (!ended.isDone()) {
        reportLate();
        ended.complete(ExitCode.SOFTWARE);
      }
      pause(SHUTDOWN_HOOKS_GRACE);
    } finally {
      runtime.halt(ExitCode.SOFTWARE);
    }
  }

  private static void pause(Duration length) {
    long end = System.nanoTime() + length.toNanos();
    while (end - System.nanoTime() > 0) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  private void reportLate() {
    ClusterNode joined = cluster;
    long backlog =
        joined == null
            ? 0
            : joined.node().registry().residents(0).mapToLong(Resident::backlog).sum();
    LOG.error(
        "The node has not left within {} ms (orrery.launcher.stop-timeout), and exits with {}"
            + " messages in its mailboxes",
        settings.timeout().toMillis(),
        backlog);
  }
}
