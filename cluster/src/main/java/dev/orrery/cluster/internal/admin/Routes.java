package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.sampling.Sampler;
import dev.orrery.internal.limit.LogLimit;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The admin port's HTTP. The guards are routes too, and those that come after one are behind it.
 */
final class Routes {
  private static final Logger LOG = LoggerFactory.getLogger(AdminServer.class);
  private static final LogLimit LOG_LIMIT = new LogLimit(System::nanoTime);
  private static final String JOINING = "the node is joining";

  private record Served(ClusterNode cluster, Api api, Metrics metrics) {}

  private final Guard guard;
  private final ConsolePage page = new ConsolePage();

  /** Its own thread, so that no flood of other requests fails a scrape. */
  private final RequestThreads scrapes = new RequestThreads("orrery-metrics", 1, 16);

  private volatile @Nullable Served served;

  Routes(Guard guard) {
    this.guard = guard;
  }

  void serve(ClusterNode cluster) {
    Monitoring monitoring = Monitoring.of(cluster);
    Sampler sampler = monitoring.sampler;
    Api api = new Api(cluster, sampler);
    cluster.inquiries().answerWith(api::respond);
    served = new Served(cluster, api, monitoring.metrics);
  }

  Metrics metrics() {
    return joined().metrics;
  }

  Router router(Vertx vertx) {
    Router router = Router.router(vertx);
    router.route().handler(this::admit).failureHandler(Routes::fail);
    read(router, "/livez").handler(request -> probe(request, "alive", notAlive()));
    read(router, "/readyz").handler(request -> probe(request, "ready", notReady()));
    read(router, "/metrics").handler(this::metrics);
    read(router, "/").handler(this::page);
    read(router, "/console/:file")
        .handler(request -> send(request, 200, page.file(request.pathParam("file"))));
    router
        .route()
        .handler(
            request -> {
              guard.checkRead(request.request());
              request.next();
            });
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
    if (OpenConnections.isBackedUp(request.request().connection())) {
      // It asks again without reading the answers.
      OpenConnections.cutOff(request.request().connection());
      return;
    }
    request
        .response()
        .putHeader("Cache-Control", "no-store")
        .putHeader("Content-Security-Policy", ConsolePage.POLICY)
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Cross-Origin-Resource-Policy", "same-origin");
    guard.checkOrigin(request.request());
    request.next();
  }

  private Optional<String> notAlive() {
    Served now = served;
    return now == null ? Optional.empty() : now.cluster.whyNotAlive();
  }

  private Optional<String> notReady() {
    Served now = served;
    return now == null ? Optional.of(JOINING) : now.cluster.whyNotReady();
  }

  private static void probe(RoutingContext request, String word, Optional<String> objection) {
    String text = objection.map(why -> "not " + word + ": " + why).orElse(word) + "\n";
    send(request, objection.isEmpty() ? 200 : 503, "text/plain; charset=utf-8", text);
  }

  private void metrics(RoutingContext request) {
    onLoop(request, scrapes.run(joined().metrics::scrape))
        .onSuccess(text -> send(request, 200, "text/plain; version=0.0.4; charset=utf-8", text));
  }

  /** The page comes with a refusal too, since it is the page that asks for the token. */
  private void page(RoutingContext request) {
    boolean admitted = guard.mayRead(request.request());
    if (!admitted) {
      challenge(request, "Bearer");
    }
    send(request, admitted ? 200 : 401, page.document());
  }

  private void api(RoutingContext request, Topic topic) {
    if (topic.changesState) {
      guard.checkChange(request.request());
    } else if (topic == Topic.EVENTS) {
      guard.checkStoredData(request.request());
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
    onLoop(request, joined().api.answer(new Question(topic, parameters), member))
        .onSuccess(answer -> send(request, answer));
  }

  private Served joined() {
    Served now = served;
    if (now == null) {
      throw new Refusal(503, "Try again: " + JOINING);
    }
    return now;
  }

  private static <T> Future<T> onLoop(RoutingContext request, CompletableFuture<T> work) {
    return Future.fromCompletionStage(work, request.vertx().getOrCreateContext())
        .onFailure(request::fail);
  }

  private static void fail(RoutingContext request) {
    fail(request, request.statusCode());
  }

  private static void fail(RoutingContext request, int status) {
    if (request.failure() instanceof Refusal refusal) {
      if (refusal.status == 401) {
        // Basic would make the browser put its own password box over the page's form.
        boolean fromPage = request.request().getHeader("X-Requested-With") != null;
        challenge(request, fromPage ? "Bearer" : "Basic");
      }
      send(request, Answer.of(refusal));
      return;
    }
    if (status == 500) {
      LOG_LIMIT.error(LOG, "The admin port failed on a request", request.failure());
    }
    send(request, Answer.error(status, HttpResponseStatus.valueOf(status).reasonPhrase()));
  }

  private static void challenge(RoutingContext request, String scheme) {
    request.response().putHeader("WWW-Authenticate", scheme + " realm=\"Orrery\"");
  }

  private static void send(RoutingContext request, int status, ConsolePage.File file) {
    request
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", file.type())
        .end(file.content());
  }

  private static void send(RoutingContext request, Answer answer) {
    send(request, answer.status(), "application/json", answer.json() + "\n");
  }

  private static void send(RoutingContext request, int status, String type, String body) {
    request.response().setStatusCode(status).putHeader("Content-Type", type).end(body);
  }
}
