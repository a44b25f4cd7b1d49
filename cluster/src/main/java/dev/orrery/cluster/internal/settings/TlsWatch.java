package dev.orrery.cluster.internal.settings;

import com.typesafe.config.ConfigException;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts renewed PEM files to use. It reads them each second, because Kubernetes renews a Secret by
 * swapping a link further up the path, which no watch on the files would see.
 */
public final class TlsWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TlsWatch.class);
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private final Function<Tls, Future<?>> install;
  private final Thread thread =
      Thread.ofPlatform().name("orrery-tls").daemon().unstarted(this::run);
  private volatile Tls current;
  private String lastProblem = "";

  TlsWatch(Tls first, Function<Tls, Future<?>> install) {
    this.current = first;
    this.install = install;
  }

  /** Gives each sound change of the files to {@code install}, on a thread of its own. */
  public static TlsWatch start(Tls first, Function<Tls, Future<?>> install) {
    TlsWatch watch = new TlsWatch(first, install);
    watch.thread.start();
    return watch;
  }

  /** What is in use. Any thread may call. */
  public Tls current() {
    return current;
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  void check(Instant now) throws InterruptedException {
    try {
      Optional<Tls> renewed = current.renewed(now);
      if (renewed.isPresent()) {
        install.apply(renewed.get()).toCompletionStage().toCompletableFuture().get();
        current = renewed.get();
        LOG.info("Reloaded {}; the certificate expires at {}", current, current.expiry());
      }
      lastProblem = "";
    } catch (ConfigException | ExecutionException e) {
      String problem = String.valueOf(e.getMessage());
      if (!problem.equals(lastProblem) && !Thread.currentThread().isInterrupted()) {
        LOG.warn("Keeping the certificate that expires at {}: {}", current.expiry(), problem);
      }
      lastProblem = problem;
    }
  }

  private void run() {
    try {
      while (true) {
        Thread.sleep(PERIOD);
        check(Instant.now());
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }
}
