package dev.orrery.examples.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.examples.siblings.Loopback;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Three example nodes behind a balancer that heeds /readyz. Their logs are in target/. */
class RollingRestartDrill {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int CLIENTS = 4;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<Integer> ports = Loopback.freePorts(9);
  private final List<Pod> pods = Stream.of(0, 1, 2).map(Pod::new).toList();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private final Set<String> paths = ConcurrentHashMap.newKeySet();
  private final AtomicInteger requests = new AtomicInteger();
  private volatile boolean loading = true;

  @AfterEach
  void kill() {
    pods.stream().filter(pod -> pod.process != null).forEach(pod -> pod.process.destroyForcibly());
  }

  @Test
  @Timeout(600)
  void noRequestFailsWhileEachNodeIsRestarted() throws Exception {
    for (Pod pod : pods) {
      pod.start();
    }
    await().atMost(PATIENCE).until(() -> pods.stream().allMatch(Pod::isReady));

    try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
      try {
        for (int client = 0; client < CLIENTS; client++) {
          clients.execute(this::load);
        }
        await().atMost(PATIENCE).until(() -> paths.size() == pods.size() * pods.size());
        for (Pod pod : pods) {
          pod.process.destroy();
          assertThat(pod.process.waitFor()).isZero();
          pod.start();
          await().atMost(PATIENCE).until(pod::isReady);
        }
      } finally {
        loading = false;
      }
    }

    System.out.println(requests + " requests, " + failures.size() + " failed");
    assertThat(failures).isEmpty();
  }

  private void load() {
    while (loading) {
      for (Pod pod : pods) {
        if (pod.isReady()) {
          int number = requests.incrementAndGet();
          request(pod, number % 4 == 0 ? "/tickets" : "/counters/" + number % 500);
        }
      }
    }
  }

  private void request(Pod pod, String path) {
    try {
      HttpResponse<String> response = send("POST", pod.httpPort, path);
      JsonObject body = new JsonObject(response.body());
      if (response.statusCode() == 200) {
        paths.add(body.getString("via") + " to " + body.getString("node"));
      } else {
        failures.add(body.encode());
      }
    } catch (RuntimeException e) {
      failures.add(pod.name + path + ": " + e);
    }
  }

  private HttpResponse<String> send(String method, int port, String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, BodyPublishers.noBody())
            .timeout(PATIENCE)
            .build();
    return http.sendAsync(request, BodyHandlers.ofString()).join();
  }

  private final class Pod {
    final String name;
    final int port;
    final int adminPort;
    final int httpPort;
    Process process;

    Pod(int index) {
      name = "n" + index;
      port = ports.get(index);
      adminPort = ports.get(3 + index);
      httpPort = ports.get(6 + index);
    }

    void start() throws IOException {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      ProcessBuilder builder =
          new ProcessBuilder(
                  java,
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-jar",
                  "target/orrery-examples.jar",
                  "node")
              .redirectErrorStream(true)
              .redirectOutput(
                  Redirect.appendTo(Path.of("target", "rolling-" + name + ".log").toFile()));
      String seeds =
          pods.stream().map(pod -> "127.0.0.1:" + pod.port).collect(Collectors.joining(","));
      builder
          .environment()
          .putAll(
              Map.of(
                  "ORRERY_NODE_NAME",
                  name,
                  "ORRERY_PORT",
                  "" + port,
                  "ORRERY_ADMIN_PORT",
                  "" + adminPort,
                  "ORRERY_SEEDS",
                  seeds,
                  "ORRERY_LAUNCHER_UNREADY_DELAY",
                  "2s",
                  "HTTP_PORT",
                  "" + httpPort));
      process = builder.start();
    }

    boolean isReady() {
      try {
        return send("GET", adminPort, "/readyz").statusCode() == 200;
      } catch (RuntimeException e) {
        return false;
      }
    }
  }
}
