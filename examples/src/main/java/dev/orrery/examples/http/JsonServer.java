package dev.orrery.examples.http;

import dev.orrery.CallException;
import dev.orrery.durable.JournalException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves an API over HTTP, with a virtual thread for each request. */
public final class JsonServer {
  private static final Logger LOG = LoggerFactory.getLogger(JsonServer.class);
  private static final int MAX_BODY_BYTES = 4096;
  private static final int MAX_REQUESTS = 1024;

  /** What requests mean. It may block, and throws {@link IllegalArgumentException} at a bad one. */
  public interface Api {
    Response answer(String method, String path, Buffer body) throws InterruptedException;
  }

  private final Api api;
  private final BooleanSupplier stopping;
  private final Semaphore requests = new Semaphore(MAX_REQUESTS);

  public JsonServer(Api api, BooleanSupplier stopping) {
    this.api = api;
    this.stopping = stopping;
  }

  public Future<HttpServer> listen(Vertx vertx, String host, int port) {
    return vertx.createHttpServer().requestHandler(this::read).listen(port, host);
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
    } catch (IllegalArgumentException e) {
      send(request, Response.error(400, String.valueOf(e.getMessage())));
    } catch (CallException | JournalException e) {
      send(request, Response.error(503, "Send the same request again. " + e.getMessage()));
    } catch (InterruptedException | RuntimeException e) {
      LOG.error("A request failed", e);
      send(request, Response.error(500, "The request failed; see the node's log"));
    } finally {
      requests.release();
    }
  }

  private void send(HttpServerRequest request, Response response) {
    if (stopping.getAsBoolean()) {
      // The client's next request then goes to another node, and never meets a closing socket.
      request.response().putHeader("Connection", "close");
    }
    request
        .response()
        .setStatusCode(response.status())
        .putHeader("Content-Type", "application/json")
        .end(response.body().encode() + "\n");
  }
}
