package dev.orrery.cluster.internal.arbiter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Kubernetes' API server, as a pod reaches it. Calls block, and any thread may make them. It has a
 * Vert.x of its own, since it is needed before the node's starts and after that has closed.
 */
final class ApiServer implements AutoCloseable {
  static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

  private static final int TOO_MANY_REQUESTS = 429;

  record Response(int status, JsonObject body) {}

  private record Raw(int status, @Nullable String retryAfter, Buffer body) {}

  private final Path account;
  private final String namespace;
  private final Vertx vertx;
  private final HttpClient client;

  /** No request goes out before this, which a 429 moves on. */
  private volatile long quietUntilNanos = System.nanoTime();

  private ApiServer(String host, int port, Path account) {
    this.account = account;
    this.namespace = read("namespace");
    HttpClientOptions options =
        new HttpClientOptions()
            .setDefaultHost(host)
            .setDefaultPort(port)
            .setSsl(true)
            .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(read("ca.crt"))))
            .setConnectTimeout((int) Store.CONNECT_TIMEOUT.toMillis());
    this.vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    this.client = vertx.createHttpClient(options);
  }

  /** Takes a pod's variables, and the folder where its service account is mounted. */
  static ApiServer of(Map<String, String> environment, Path account) {
    String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
    String port = environment.getOrDefault("KUBERNETES_SERVICE_PORT", "");
    if (host.isEmpty() || !port.matches("\\d{1,5}")) {
      throw ArbiterException.lasting(
          "orrery.cluster.arbiter is \"kubernetes\", but this is not a pod: KUBERNETES_SERVICE_HOST"
              + " and KUBERNETES_SERVICE_PORT are not set. On one machine, use"
              + " \"jdbc:sqlite:cluster.db\"",
          null);
    }
    return new ApiServer(host, Integer.parseInt(port), account);
  }

  String namespace() {
    return namespace;
  }

  /**
   * Gives any status but 429, which says that the request was not carried out: then it waits as it
   * is told and asks again, until the deadline.
   *
   * @throws IOException if no answer came, in which case the request may have been carried out
   */
  Response send(HttpMethod method, String path, @Nullable JsonObject body, long deadlineNanos)
      throws IOException {
    try {
      while (true) {
        if (System.nanoTime() - deadlineNanos >= 0 || quietUntilNanos - deadlineNanos >= 0) {
          throw new IOException("the API server has too many requests (429), or is too slow");
        }
        Thread.sleep(Duration.ofNanos(quietUntilNanos - System.nanoTime()));
        Raw raw = exchange(method, path, body, deadlineNanos);
        if (raw.status != TOO_MANY_REQUESTS) {
          return new Response(raw.status, json(raw));
        }
        String seconds = String.valueOf(raw.retryAfter);
        Duration wait =
            Duration.ofSeconds(seconds.matches("[1-9]\\d?") ? Long.parseLong(seconds) : 1);
        quietUntilNanos = System.nanoTime() + wait.toNanos();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the node is closing", e);
    }
  }

  @Override
  public void close() {
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  private Raw exchange(
      HttpMethod method, String path, @Nullable JsonObject body, long deadlineNanos)
      throws IOException, InterruptedException {
    long leftMillis = Math.max(1, Duration.ofNanos(deadlineNanos - System.nanoTime()).toMillis());
    RequestOptions request =
        new RequestOptions()
            .setMethod(method)
            .setURI(path)
            // Closes a connection that has gone silent, so that the next call makes a new one.
            .setTimeout(leftMillis)
            // The kubelet replaces the token well before it expires.
            .putHeader("Authorization", "Bearer " + read("token"))
            .putHeader("User-Agent", "orrery-arbiter")
            .putHeader("Accept", "application/json")
            .putHeader("Content-Type", "application/json");
    CompletableFuture<Raw> answer = new CompletableFuture<>();
    // On the event loop, or a body could arrive before its handler is set.
    vertx.runOnContext(
        nothing ->
            client
                .request(request)
                .compose(sent -> body == null ? sent.send() : sent.send(body.toBuffer()))
                .compose(ApiServer::whole)
                .timeout(leftMillis, MILLISECONDS)
                .onComplete(answer::complete, answer::completeExceptionally));
    try {
      return answer.get();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      throw new IOException(
          cause instanceof SSLHandshakeException handshake
              ? "no TLS with the API server: " + handshake.getCause()
              : "no answer from the API server: " + cause,
          cause);
    }
  }

  private static Future<Raw> whole(HttpClientResponse response) {
    return response
        .body()
        .map(body -> new Raw(response.statusCode(), response.getHeader("Retry-After"), body));
  }

  private static JsonObject json(Raw raw) throws IOException {
    try {
      return new JsonObject(raw.body);
    } catch (DecodeException e) {
      throw new IOException("the answer, with status " + raw.status + ", is not JSON", e);
    }
  }

  private String read(String file) {
    try {
      return Files.readString(account.resolve(file)).strip();
    } catch (IOException e) {
      throw ArbiterException.lasting(
          "The arbiter \"kubernetes\" cannot read %s. The pod needs automountServiceAccountToken: true"
              .formatted(account.resolve(file)),
          e);
    }
  }
}
