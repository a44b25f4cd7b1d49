package dev.orrery.examples.http;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.Launch;
import dev.orrery.durable.Journal;
import dev.orrery.durable.JournalException;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServer;
import java.time.Duration;
import java.util.Locale;

/**
 * The start of an example with a journal and an API.
 *
 * @param name of its settings, such as {@code bank} for those in {@code bank.conf}
 */
public record Application(Launch launch, String name) {
  private static final Duration LAST_REQUESTS = Duration.ofSeconds(10);

  public Config settings() {
    Config defaults = ConfigFactory.parseResources(name + ".conf");
    return launch.config().withFallback(defaults).resolve().getConfig(name);
  }

  /** The journal closes after the node's services have stopped. */
  public Journal openJournal() {
    Config database = settings().getConfig("database").atPath("orrery.durable");
    try {
      Journal journal = Journal.open(database.withFallback(launch.config()));
      launch.afterStop(journal);
      return journal;
    } catch (JournalException e) {
      throw new ConfigException.Generic(e.getMessage() + " (see " + variable("JDBC_URL") + ")", e);
    }
  }

  /** Serves the API until the node stops, and returns its address. */
  public String serve(JsonServer.Api api) {
    String host = settings().getString("http.host");
    int port = settings().getInt("http.port");
    String problem = "The %s cannot listen on %s:%d: %s (see %s and %s)";
    HttpServer server =
        new JsonServer(api, launch::isStopping)
            .listen(launch.node().vertx(), host, port)
            .recover(
                e ->
                    Future.failedFuture(
                        new ConfigException.Generic(
                            problem.formatted(
                                name,
                                host,
                                port,
                                e.getMessage(),
                                variable("HTTP_HOST"),
                                variable("HTTP_PORT")),
                            e)))
            .await();
    launch.onStop(() -> server.shutdown(LAST_REQUESTS).await());
    return "http://" + host + ":" + server.actualPort();
  }

  private String variable(String suffix) {
    return name.toUpperCase(Locale.ROOT) + "_" + suffix;
  }
}
