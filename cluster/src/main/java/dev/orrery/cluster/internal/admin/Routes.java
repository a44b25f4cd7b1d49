package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.node.ClusterNode;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The admin port's HTTP. The guards are routes too, and those that come after one are behind it.
 */
final class Routes {
  private static final Logger LOG = LoggerFactory.getLogger(AdminServer.class);
  private static final String JOINING = "the node is joining";

  private record Served(ClusterNode cluster, Api api, Metrics metrics) {}

  private final Guard guard;
  private final ConsolePage page = ConsolePage.load();
  private volatile @Nullable Served served;

  Routes(Guard guard) {
    this.guard = guard;
  }

  void serve(ClusterNode cluster) {
    Census.Latest census = new Census.Latest(cluster.node().parts().registry);
    Api api = new Api(cluster, census);
    cluster.inquiries().answerWith(api::respond);
    served = new Served(cluster, api, new Metrics(cluster, census));
  }

  Router router(Vertx vertx) {
    Router router = Router.router(vertx);
    router.route().handler(this::admit).failureHandler(Routes::fail);
    read(router, "/livez").handler(request -> probe(request, "alive", notAlive()));
    read(router, "/readyz").handler(request -> probe(request, "ready", notReady()));
    read(router, "/metrics").handler(this::metrics);
    router
        .route()
        .handler(
            request -> {
              guard.checkRead(request.request());
              request.next();
            });
    read(router, "/").handler(this::page);
    for (Topic topic : Topic.values()) {
      Route route = topic.changesState ? router.post(topic.path()) : read(router, topic.path());
      route.handler(request -> api(request, topic));
    }
    List.of(400, 404, 405).forEach(status -> router.errorHandler(status, r -> fail(r, status)));
    return router;
  }

  private static Route read(Router router, String path) {
    return router.route(path).method(HttpMethod.GET).method(HttpMethod.HEAD);
  }

  private void admit(RoutingContext request) {
    request
        .response()
        .putHeader("Cache-Control", "no-store")
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Cross-Origin-Resource-Policy", "same-origin");
    guard.checkOrigin(request.request());
    request.next();
  }

  private Optional<String> notAlive() {
    Served now = served;
    return now == null ? Optional.empty() : now.cluster.notAlive();
  }

  private Optional<String> notReady() {
    Served now = served;
    return now == null ? Optional.of(JOINING) : now.cluster.notReady();
  }

  private static void probe(RoutingContext request, String word, Optional<String> objection) {
    String text = objection.map(why -> "not " + word + ": " + why).orElse(word) + "\n";
    send(request, objection.isEmpty() ? 200 : 503, "text/plain; charset=utf-8", text);
  }

  private void metrics(RoutingContext request) {
    offLoop(request, joined().metrics::scrape)
        .onSuccess(text -> send(request, 200, "text/plain; version=0.0.4; charset=utf-8", text));
  }

  private void page(RoutingContext request) {
    request.response().putHeader("Content-Security-Policy", page.policy());
    send(request, 200, "text/html; charset=utf-8", page.html());
  }

  private void api(RoutingContext request, Topic topic) {
    if (topic.changesState) {
      guard.checkChange(request.request());
    }
    Map<String, String> parameters = new HashMap<>();
    request.queryParams().forEach(entry -> parameters.put(entry.getKey(), entry.getValue()));
    Optional<String> member = Optional.ofNullable(parameters.remove("node"));
    for (String name : parameters.keySet()) {
      // A misspelt "node" would otherwise drain or stop on the wrong one.
      if (!topic.parameters().contains(name)) {
        throw new Refusal(
            400, "%s takes node and %s, not %s".formatted(topic.path(), topic.parameters(), name));
      }
    }
    Api api = joined().api;
    offLoop(request, () -> api.answer(new Question(topic, parameters), member))
        .onSuccess(answer -> send(request, answer));
  }

  private Served joined() {
    Served now = served;
    if (now == null) {
      throw new Refusal(503, "Try again: " + JOINING);
    }
    return now;
  }

  private static <T> Future<T> offLoop(RoutingContext request, Supplier<T> work) {
    return Future.fromCompletionStage(
            CompletableFuture.supplyAsync(work, Thread::startVirtualThread),
            request.vertx().getOrCreateContext())
        .onFailure(request::fail);
  }

  private static void fail(RoutingContext request) {
    fail(request, request.statusCode());
  }

  private static void fail(RoutingContext request, int status) {
    if (request.failure() instanceof Refusal refusal) {
      if (refusal.status == 401) {
        // Makes a browser ask for the token, as the password.
        request.response().putHeader("WWW-Authenticate", "Basic realm=\"Orrery\"");
      }
      send(request, Answer.of(refusal));
      return;
    }
    if (status == 500) {
      LOG.error("The admin port failed on a request", request.failure());
    }
    send(request, Answer.error(status, HttpResponseStatus.valueOf(status).reasonPhrase()));
  }

  private static void send(RoutingContext request, Answer answer) {
    send(request, answer.status(), "application/json", answer.json() + "\n");
  }

  private static void send(RoutingContext request, int status, String type, String body) {
    request.response().setStatusCode(status).putHeader("Content-Type", type).end(body);
  }
}
