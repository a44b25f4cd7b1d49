package dev.orrery.examples.node;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.CallException;
import dev.orrery.Node;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Member;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.net.BindException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The client port. Each answer says which node took the request ("via") and which answered. */
final class HttpApi {
  private static final Logger LOG = LoggerFactory.getLogger(HttpApi.class);
  private static final int DEFAULT_PORT = 8080;
  private static final int MAX_ID_LENGTH = 200;

  /** Longer than it takes another node to take over from one that has crashed. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final Launch launch;
  private final Node node;

  HttpApi(Launch launch) {
    this.launch = launch;
    this.node = launch.node();
  }

  void listen() {
    Config http =
        ConfigFactory.parseString("http { host = ${?HTTP_HOST}, port = ${?HTTP_PORT} }")
            .resolve()
            .withFallback(launch.config());
    String host = http.hasPath("http.host") ? http.getString("http.host") : "127.0.0.1";
    boolean portGiven = http.hasPath("http.port");
    HttpServer server =
        listen(host, portGiven ? http.getInt("http.port") : DEFAULT_PORT)
            // Several nodes on one machine cannot all have the default.
            .recover(
                e ->
                    e instanceof BindException && !portGiven
                        ? listen(host, 0)
                        : Future.failedFuture(e))
            .await();
    // Refuses new connections, and waits for the requests in flight.
    launch.onStop(() -> server.shutdown(PATIENCE).await());
    LOG.info("Node {} serves http://{}:{}/", node.name(), host, server.actualPort());
  }

  private Future<HttpServer> listen(String host, int port) {
    Router router = Router.router(node.vertx());
    router.get("/").handler(http -> send(http, 200, new JsonObject().put("members", members())));
    router.get("/nodes").handler(this::greetAll);
    router.get("/nodes/:name").handler(this::greet);
    router.get("/counters/:id").handler(http -> count(http, 0));
    router.post("/counters/:id").handler(http -> count(http, 1));
    router.post("/tickets").handler(this::ticket);
    router.route().failureHandler(this::fail);
    return node.vertx().createHttpServer().requestHandler(router).listen(port, host);
  }

  private void greetAll(RoutingContext http) {
    List<Future<JsonObject>> answers =
        node.group(Greeter.ALL).members().stream()
            .map(greeter -> here(greeter.<String>ask(Greeter::new)).map(HttpApi::from))
            .toList();
    // A node may leave while it is being asked; the others' answers still count.
    answer(
        http,
        Future.join(answers)
            .otherwiseEmpty()
            .map(all -> answers.stream().map(Future::result).filter(Objects::nonNull).toList())
            .map(list -> new JsonObject().put("answers", list)));
  }

  private void greet(RoutingContext http) {
    String name = http.pathParam("name");
    if (!members().contains(name)) {
      throw new HttpException(404, "No member is named " + name);
    }
    answer(http, here(node.lookup(Greeter.on(name)).<String>ask(Greeter::new)).map(HttpApi::from));
  }

  private void count(RoutingContext http, long amount) {
    String id = http.pathParam("id");
    if (id.length() > MAX_ID_LENGTH) {
      throw new HttpException(400, "An id has at most " + MAX_ID_LENGTH + " characters");
    }
    answer(
        http,
        here(node.entities(Counter.BY_ID).get(id).ask(Counter.add(amount), PATIENCE))
            .map(total -> from(total.node()).put("id", id).put("value", total.value())));
  }

  private void ticket(RoutingContext http) {
    answer(
        http,
        here(node.lookup(Counter.TICKETS).ask(Counter.add(1), PATIENCE))
            .map(total -> from(total.node()).put("ticket", total.value())));
  }

  private List<String> members() {
    return launch.cluster().members().stream().map(Member::name).toList();
  }

  /** Brings a stage's result back to this event loop. */
  private <T> Future<T> here(CompletionStage<T> stage) {
    return Future.fromCompletionStage(stage, node.vertx().getOrCreateContext());
  }

  private static JsonObject from(String node) {
    return new JsonObject().put("node", node);
  }

  private void answer(RoutingContext http, Future<JsonObject> body) {
    body.onSuccess(json -> send(http, 200, json)).onFailure(http::fail);
  }

  private void fail(RoutingContext http) {
    Throwable failure = http.failure();
    switch (failure instanceof CompletionException ? failure.getCause() : failure) {
      case CallException e ->
          send(http, 503, JsonObject.of("error", e.getMessage(), "reason", e.reason()));
      case HttpException e -> send(http, e.getStatusCode(), JsonObject.of("error", e.getPayload()));
      case null, default -> http.next();
    }
  }

  private void send(RoutingContext http, int status, JsonObject body) {
    if (launch.isStopping()) {
      // The client's next request then goes to another node, and never meets a closing socket.
      http.response().putHeader("Connection", "close");
    }
    http.response()
        .setStatusCode(status)
        .putHeader("Content-Type", "application/json")
        .end(body.put("via", node.name()).encode() + "\n");
  }
}
