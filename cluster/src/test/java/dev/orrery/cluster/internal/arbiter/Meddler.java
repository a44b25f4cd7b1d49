package dev.orrery.cluster.internal.arbiter;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands before the real API server, and does something to each of the next PUTs. */
final class Meddler implements AutoCloseable {
  sealed interface Trick {}

  record Throttle(int seconds) implements Trick {}

  record LoseReply() implements Trick {}

  record Swallow() implements Trick {}

  record Before(Callable<?> action) implements Trick {}

  final Queue<Trick> tricks = new ConcurrentLinkedQueue<>();

  /** The status of each PUT that reached the server. */
  final List<Integer> statuses = new CopyOnWriteArrayList<>();

  /** When each request came, of any kind. */
  final List<Long> requestNanos = new CopyOnWriteArrayList<>();

  final int port;

  private final Vertx vertx = Vertx.vertx();
  private final HttpClient client;

  Meddler(Kubernetes real) {
    String certificate = real.certificate().toString();
    client =
        vertx.createHttpClient(
            new HttpClientOptions()
                .setDefaultHost("127.0.0.1")
                .setDefaultPort(real.port)
                .setSsl(true)
                .setTrustOptions(new PemTrustOptions().addCertPath(certificate)));
    var identity = new PemKeyCertOptions().setCertPath(certificate).setKeyPath("" + real.key());
    port =
        vertx
            .createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(identity))
            .requestHandler(request -> request.body().onSuccess(body -> meddle(request, body)))
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private void meddle(HttpServerRequest request, Buffer body) {
    requestNanos.add(System.nanoTime());
    switch (request.method().equals(HttpMethod.PUT) ? tricks.poll() : null) {
      case null -> pass(request, body).onSuccess(request.response()::end);
      case Throttle(int seconds) ->
          request
              .response()
              .setStatusCode(429)
              .putHeader("Retry-After", "" + seconds)
              .end("Too many requests, please try again later.");
      case LoseReply() -> pass(request, body).onSuccess(reply -> request.connection().close());
      case Swallow() -> {}
      case Before(Callable<?> action) ->
          vertx
              .executeBlocking(action)
              .compose(done -> pass(request, body))
              .onSuccess(request.response()::end);
    }
  }

  private Future<Buffer> pass(HttpServerRequest request, Buffer body) {
    return client
        .request(request.method(), request.uri())
        .compose(
            onward -> {
              onward.headers().addAll(request.headers());
              return onward.send(body);
            })
        .compose(
            response -> {
              if (request.method().equals(HttpMethod.PUT)) {
                statuses.add(response.statusCode());
              }
              request.response().setStatusCode(response.statusCode());
              return response.body();
            });
  }
}
