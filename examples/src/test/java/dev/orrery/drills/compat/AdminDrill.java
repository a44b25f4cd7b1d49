package dev.orrery.drills.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.compat.app.Exhibit;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * Sends every request that the last release's router takes to a node of each version. All that the
 * old node's answers have, the new one's must have too: statuses, fields, metrics and labels.
 */
class AdminDrill {
  private static final String ADMIN = "dev.orrery.cluster.internal.admin.";
  private static final String NODE = "solo";
  private static final String TOKEN = "sesame";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The manual says that what these answer may change in any release. */
  private static final Set<String> FOR_THE_CONSOLE = Set.of("/api/summary", "/api/overview");

  /** A request with one parameter, or with none if that is empty. */
  private record Request(String method, String path, String parameter) {}

  @Test
  void everyRouteAndMetricIsStillThere() throws Exception {
    Launch alone =
        Launch.of(Exhibit.class)
            .settings("orrery.cluster { seeds = [], port = 0, bus-port = 0 }")
            .settings("orrery.node.monitor.stuck-after = 1h, orrery.admin.token = " + TOKEN);
    try (Lab lab = Lab.loopback("compat-admin")) {
      Server then = Server.start(lab, NODE, alone.onRelease());
      Server now = Server.start(lab, NODE, alone.upgraded());
      List<Request> requests = requests();

      Set<String> promised = answers(then.awaitReady(), requests);
      Set<String> missing = new TreeSet<>(promised);
      missing.removeAll(answers(now.awaitReady(), requests));

      assertThat(promised)
          .contains(
              "GET /metrics: # TYPE orrery_messages_total counter",
              "GET /api/service?name: .pendingCalls[] is STRING",
              "GET /api/dead-letters: .recent[].reason is STRING",
              "POST /api/stop?id: status 200");
      assertThat(missing).as("of the last release's %d facts, gone", promised.size()).isEmpty();
      System.out.println(requests.size() + " requests, " + promised.size() + " facts");
    }
  }

  /** In the router's order, where those that change the node come last. */
  private static List<Request> requests() throws Exception {
    Vertx vertx = Vertx.vertx();
    try (ReleaseClasses release = new ReleaseClasses()) {
      Map<Object, List<?>> parameters = new HashMap<>();
      for (Object topic : release.loadClass(ADMIN + "Topic").getEnumConstants()) {
        List<Object> names = new ArrayList<>(List.of("", "node"));
        names.addAll((List<?>) call(topic, "parameters"));
        parameters.put(call(topic, "path"), names);
      }
      Object guard = make(release.loadClass(ADMIN + "Guard"), true, Optional.empty());
      Object routes = make(release.loadClass(ADMIN + "Routes"), guard);
      List<Request> requests = new ArrayList<>();
      for (Route route : ((Router) call(routes, "router", vertx)).getRoutes()) {
        if (route.getPath() != null) {
          for (Object name : parameters.getOrDefault(route.getPath(), List.of(""))) {
            route
                .methods()
                .forEach(m -> requests.add(new Request(m.name(), route.getPath(), (String) name)));
          }
        }
      }
      return requests;
    } finally {
      vertx.close().await();
    }
  }

  private static Set<String> answers(Server node, List<Request> requests) throws IOException {
    String idle = node.admin("GET", "/api/service?name=" + Exhibit.IDLE, "").body();
    Map<String, String> values =
        Map.of(
            "node",
            NODE,
            "id",
            JSON.readTree(idle).at("/service/id").asText(),
            "name",
            Exhibit.WAITING,
            "contains",
            Exhibit.IDLE,
            "by",
            "busy");
    Set<String> facts = new TreeSet<>();
    for (Request request : requests) {
      String name = request.parameter();
      String path = request.path() + (name.isEmpty() ? "" : "?" + name);
      String target = name.isEmpty() ? path : path + "=" + values.getOrDefault(name, "1");
      List<String> found = new ArrayList<>();
      found.add("without the token " + node.admin(request.method(), target, "").statusCode());
      HttpResponse<String> response = node.admin(request.method(), target, TOKEN);
      String type = response.headers().firstValue("Content-Type").orElse("nothing");
      found.add("status " + response.statusCode());
      found.add("type " + type);
      if (request.path().equals("/metrics")) {
        response
            .body()
            .lines()
            .filter(line -> !line.startsWith("# HELP"))
            .forEach(
                line -> found.add(line.startsWith("#") ? line : line.replaceFirst(" \\S+$", "")));
      } else if (type.contains("json") && !FOR_THE_CONSOLE.contains(request.path())) {
        addFields(JSON.readTree(response.body()), "", found);
      }
      found.forEach(fact -> facts.add(request.method() + " " + path + ": " + fact));
    }
    return facts;
  }

  private static void addFields(JsonNode value, String path, List<String> found) {
    found.add(path + " exists");
    if (!value.isNull()) {
      found.add(path + " is " + value.getNodeType());
    }
    if (value.isArray()) {
      value.forEach(element -> addFields(element, path + "[]", found));
    }
    value
        .properties()
        .forEach(field -> addFields(field.getValue(), path + "." + field.getKey(), found));
  }

  private static Object make(Class<?> type, Object... arguments) throws Exception {
    Constructor<?> only = type.getDeclaredConstructors()[0];
    only.setAccessible(true);
    return only.newInstance(arguments);
  }

  private static Object call(Object target, String name, Object... arguments) throws Exception {
    for (Method method : target.getClass().getDeclaredMethods()) {
      if (method.getName().equals(name)) {
        method.setAccessible(true);
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(name);
  }
}
