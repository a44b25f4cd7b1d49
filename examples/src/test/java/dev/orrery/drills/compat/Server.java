package dev.orrery.drills.compat;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CompletionException;

/** A node under the launcher, as its operator and its clients reach it. */
record Server(NodeProcess process, int adminPort, int httpPort) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Server start(Lab lab, String name, Launch launch) {
    List<Integer> ports = List.of(lab.freePort(), lab.freePort());
    String settings = "orrery.admin.port = " + ports.get(0) + ", http.port = " + ports.get(1);
    return new Server(lab.start(name, launch.settings(settings)), ports.get(0), ports.get(1));
  }

  boolean isReady() {
    try {
      return admin("GET", "/readyz", "").statusCode() == 200;
    } catch (CompletionException notListening) {
      return false;
    }
  }

  Server awaitReady() {
    await(process.run() + " to be ready")
        .atMost(PATIENCE)
        .failFast(() -> assertThat(process.isAlive()).as(process::log).isTrue())
        .until(this::isReady);
    return this;
  }

  /** With no token if that is empty. */
  HttpResponse<String> admin(String method, String path, String token) {
    HttpRequest.Builder request = request(method, adminPort, path);
    return send(token.isEmpty() ? request : request.header("Authorization", "Bearer " + token));
  }

  HttpResponse<String> post(String path) {
    return send(request("POST", httpPort, path));
  }

  private static HttpRequest.Builder request(String method, int port, String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .method(method, BodyPublishers.noBody())
        .timeout(PATIENCE);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
  }
}
