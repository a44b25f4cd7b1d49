package dev.orrery.benchmarks.orrery;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Ports;
import dev.orrery.benchmarks.measure.Unit;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/**
 * The shop example, as {@code examples/run} starts it, visited over HTTP at a fixed rate. Each
 * request is timed from when it was due, so there is no coordinated omission.
 */
final class Shop {
  private static final int PRODUCTS = 20;
  private static final int STOCK = 1_000_000;
  private static final int WARM_UP_VISITS = 50;
  private static final int ROUNDS_IN_HISTOGRAM = 20;
  private static final Duration BETWEEN_VISITS = Duration.ofMillis(10);
  private static final Duration BETWEEN_REQUESTS = Duration.ofMillis(200);
  private static final int NOT_RESERVED_YET = 409;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Runnable::run).build();
  private final Histogram nanos =
      new ConcurrentHistogram(TimeUnit.SECONDS.toNanos(Check.PATIENCE_SECONDS), 2);
  private final String address;
  private int visits;

  private Shop(int port) {
    address = "http://" + Ports.HOST + ":" + port;
  }

  static void measure(Meter meter, String url) throws Exception {
    int port = Ports.free(1).getFirst();
    Path script = Jvm.ownCode().resolveSibling("../../examples/run").normalize();
    var command = new ProcessBuilder(script.toString(), "shop").redirectError(Redirect.INHERIT);
    command
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME", System.getProperty("java.home"),
                "JAVA_OPTS", String.join(" ", Jvm.ownFlags()),
                "ORRERY_ADMIN_PORT", "0",
                "SHOP_HTTP_PORT", Integer.toString(port),
                "SHOP_JDBC_URL", url));
    Process shop = command.start();
    Runtime.getRuntime().addShutdownHook(new Thread(shop::destroyForcibly));
    try {
      if (shop.inputReader().lines().noneMatch(line -> line.startsWith("The shop is open"))) {
        throw new IllegalStateException("The shop ended before it was open");
      }
      // It prints each mail, and would stall on a full pipe.
      var unused =
          Executors.newSingleThreadExecutor()
              .submit(() -> shop.inputReader().transferTo(Writer.nullWriter()));
      new Shop(port).measure(meter);
    } finally {
      shop.destroyForcibly().waitFor();
    }
  }

  private void measure(Meter meter) throws Exception {
    for (int product = 0; product < PRODUCTS; product++) {
      expect(200, send("POST", "/stock/p" + product, JsonObject.of("add", STOCK)));
    }
    meter.warmUp(ignored -> visit(WARM_UP_VISITS, Duration.ZERO, Duration.ZERO));
    nanos.reset();
    Duration time = meter.effort().round().multipliedBy(ROUNDS_IN_HISTOGRAM);
    visit(time.dividedBy(BETWEEN_VISITS), BETWEEN_VISITS, BETWEEN_REQUESTS);
    meter.report("p50", Unit.MILLISECONDS, nanos.getValueAtPercentile(50) / 1e6);
    meter.report("p99", Unit.MILLISECONDS, nanos.getValueAtPercentile(99) / 1e6);

    long taken = 0;
    for (int product = 0; product < PRODUCTS; product++) {
      taken += STOCK - expect(200, send("GET", "/stock/p" + product)).getLong("available");
    }
    Check.equal("Items taken from the stock", visits, taken);
  }

  private long visit(long count, Duration betweenVisits, Duration betweenRequests)
      throws Exception {
    List<Future<?>> running = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      long start = System.nanoTime();
      for (int i = 0; i < count; i++) {
        var visit = new Visit(visits++, start + i * betweenVisits.toNanos(), betweenRequests);
        running.add(threads.submit(visit::run));
      }
    }
    for (Future<?> visit : running) {
      visit.get();
    }
    return count;
  }

  /** A customer looks at a product, fills a cart, looks at it, checks out and pays. */
  private final class Visit {
    private final int number;
    private final Duration betweenRequests;
    private long dueNanos;

    Visit(int number, long dueNanos, Duration betweenRequests) {
      this.number = number;
      this.dueNanos = dueNanos;
      this.betweenRequests = betweenRequests;
    }

    JsonObject run() throws Exception {
      String product = "p" + number % PRODUCTS;
      request(200, "GET", "/stock/" + product, JsonObject.of());
      request(200, "PUT", "/carts/c" + number, JsonObject.of("product", product, "quantity", 1));
      request(200, "GET", "/carts/c" + number, JsonObject.of());
      JsonObject placed =
          request(202, "POST", "/checkouts/c" + number, JsonObject.of("email", "c@example.org"));
      return request(200, "POST", "/payments/" + placed.getString("order"), JsonObject.of());
    }

    /** A payment that comes before its order is ready is tried again, and that time counts. */
    private JsonObject request(int status, String method, String path, JsonObject body)
        throws Exception {
      TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
      HttpResponse<String> response = send(method, path, body);
      while (path.startsWith("/payments/")
          && List.of(404, NOT_RESERVED_YET).contains(response.statusCode())
          && System.nanoTime() - dueNanos < nanos.getHighestTrackableValue()) {
        Thread.sleep(BETWEEN_VISITS);
        response = send(method, path, body);
      }
      JsonObject answer = expect(status, response);
      nanos.recordValue(System.nanoTime() - dueNanos);
      dueNanos += betweenRequests.toNanos();
      return answer;
    }
  }

  private HttpResponse<String> send(String method, String path) throws Exception {
    return send(method, path, JsonObject.of());
  }

  private HttpResponse<String> send(String method, String path, JsonObject body)
      throws IOException, InterruptedException {
    return client.send(
        HttpRequest.newBuilder(URI.create(address + path))
            .timeout(Duration.ofSeconds(Check.PATIENCE_SECONDS))
            .method(
                method,
                body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body.encode()))
            .build(),
        BodyHandlers.ofString());
  }

  private static JsonObject expect(int status, HttpResponse<String> response) {
    Check.equal("The status of " + response.body(), status, response.statusCode());
    return new JsonObject(response.body());
  }
}
