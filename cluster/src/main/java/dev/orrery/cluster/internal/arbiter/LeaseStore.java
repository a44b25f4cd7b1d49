package dev.orrery.cluster.internal.arbiter;

import dev.orrery.cluster.internal.arbiter.ApiServer.Response;
import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's record in two annotations of a Kubernetes Lease, a stored format that docs/cluster.md
 * describes. The Lease's own holder and times are not used, so no clocks are compared.
 */
final class LeaseStore implements Store {
  private static final String VERSION = "orrery.dev/version";
  private static final String CHARTER = "orrery.dev/charter";

  private final ApiServer server;
  private final String name;

  LeaseStore(ApiServer server, String cluster) {
    this.server = server;
    this.name = cluster;
  }

  @Override
  public Entry read() {
    return entry(get(deadline()));
  }

  @Override
  public Entry compareAndSet(Entry next) {
    long deadlineNanos = deadline();
    while (true) {
      JsonObject lease = get(deadlineNanos);
      Entry stored = entry(lease);
      if (stored.version() != next.version() - 1) {
        return stored;
      }
      JsonObject annotations =
          annotations(lease).put(VERSION, Long.toString(next.version())).put(CHARTER, next.text());
      lease.getJsonObject("metadata").put("annotations", annotations);
      Response response = send(HttpMethod.PUT, lease, deadlineNanos);
      if (response.status() == 200 || response.status() == 201) {
        return next;
      }
      // A conflict wrote nothing. It may be only someone's new label, so look again.
      if (response.status() != 409) {
        throw refusal(response);
      }
    }
  }

  @Override
  public void close() {
    server.close();
  }

  @Override
  public String toString() {
    return "in the Lease " + server.namespace() + "/" + name;
  }

  /** With no resourceVersion, a GET gives the most recent state, and never a cache's. */
  private JsonObject get(long deadlineNanos) {
    Response response = send(HttpMethod.GET, null, deadlineNanos);
    if (response.status() == 200 && "Lease".equals(response.body().getString("kind"))) {
      return response.body();
    }
    if (response.status() == 404 && "NotFound".equals(response.body().getString("reason"))) {
      return blank();
    }
    throw refusal(response);
  }

  /**
   * A PUT creates it, since RBAC can confine that to one name, as it cannot a POST. If another has
   * been quicker, this resourceVersion, which no object has, makes the PUT a conflict.
   */
  private JsonObject blank() {
    return JsonObject.of(
        "apiVersion", "coordination.k8s.io/v1",
        "kind", "Lease",
        "metadata", JsonObject.of("name", name, "resourceVersion", "1"));
  }

  private Entry entry(JsonObject lease) {
    JsonObject annotations = annotations(lease);
    String version = annotations.getString(VERSION, "");
    if (version.matches("[1-9]\\d{0,17}")) {
      return new Entry(Long.parseLong(version), annotations.getString(CHARTER, ""));
    }
    if (version.isEmpty() && lease.getJsonObject("spec", JsonObject.of()).isEmpty()) {
      return Entry.NONE;
    }
    throw ArbiterException.lasting(
        "The arbiter %s failed: that Lease is not Orrery's. Choose another orrery.cluster.name"
            .formatted(this),
        null);
  }

  private static JsonObject annotations(JsonObject lease) {
    return lease.getJsonObject("metadata").getJsonObject("annotations", new JsonObject());
  }

  private Response send(HttpMethod method, @Nullable JsonObject lease, long deadlineNanos) {
    String path =
        "/apis/coordination.k8s.io/v1/namespaces/%s/leases/%s".formatted(server.namespace(), name);
    try {
      return server.send(method, path, lease, deadlineNanos);
    } catch (IOException e) {
      throw ArbiterException.passing("The arbiter " + this + " failed: " + e.getMessage(), e);
    }
  }

  private ArbiterException refusal(Response response) {
    String problem =
        "The arbiter %s failed with status %d: %s"
            .formatted(this, response.status(), response.body().getValue("message", "no message"));
    return switch (response.status()) {
      case 401 -> ArbiterException.passing(problem + ". The pod's token was refused", null);
      case 403 ->
          ArbiterException.lasting(
              problem
                  + ". The pod's service account needs a Role with get, create and update on the"
                  + " Lease \"%s\"".formatted(name),
              null);
      default -> ArbiterException.passing(problem, null);
    };
  }

  private static long deadline() {
    return System.nanoTime() + ANSWER_TIMEOUT.toNanos();
  }
}
