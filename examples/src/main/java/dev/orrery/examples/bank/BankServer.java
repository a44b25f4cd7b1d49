package dev.orrery.examples.bank;

import dev.orrery.examples.bank.BankApi.Response;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the API over HTTP, with a virtual thread for each request. */
final class BankServer {
  private static final Logger LOG = LoggerFactory.getLogger(BankServer.class);
  private static final int MAX_BODY_BYTES = 4096;
  private static final int MAX_REQUESTS = 1024;

  private final BankApi api;
  private final Semaphore requests = new Semaphore(MAX_REQUESTS);

  BankServer(BankApi api) {
    this.api = api;
  }

  /** Returns the port, which is a free one if 0 was asked for. */
  int listen(Vertx vertx, String host, int port) {
    try {
      return vertx
          .createHttpServer()
          .requestHandler(this::read)
          .listen(port, host)
          .toCompletionStage()
          .toCompletableFuture()
          .join()
          .actualPort();
    } catch (CompletionException e) {
      throw new IllegalStateException(
          "The bank cannot listen on %s:%d (%s); set BANK_HTTP_HOST or BANK_HTTP_PORT"
              .formatted(host, port, e.getMessage()),
          e);
    }
  }

  private void read(HttpServerRequest request) {
    Buffer body = Buffer.buffer();
    request.handler(
        chunk -> {
          if (body.appendBuffer(chunk).length() > MAX_BODY_BYTES) {
            request.handler(rest -> {}).endHandler(end -> {});
            send(request, Response.error(413, "The body is over " + MAX_BODY_BYTES + " bytes"));
          }
        });
    request.endHandler(
        end -> {
          if (requests.tryAcquire()) {
            Thread.startVirtualThread(() -> answer(request, body));
          } else {
            send(request, Response.error(503, "Over " + MAX_REQUESTS + " requests are under way"));
          }
        });
  }

  private void answer(HttpServerRequest request, Buffer body) {
    try {
      send(request, api.answer(request.method().name(), request.path(), body));
    } catch (InterruptedException | RuntimeException e) {
      LOG.error("A request failed", e);
      send(request, Response.error(500, "The request failed; see the node's log"));
    } finally {
      requests.release();
    }
  }

  private static void send(HttpServerRequest request, Response response) {
    request
        .response()
        .setStatusCode(response.status())
        .putHeader("Content-Type", "application/json")
        .end(response.body().encode() + "\n");
  }
}
