package dev.orrery.cluster.internal.admin;

import io.vertx.core.json.Json;
import java.util.Map;

/** An HTTP status and the JSON that goes with it. */
record Answer(int status, String json) {
  static Answer of(Object body) {
    return new Answer(200, Json.encode(body));
  }

  static Answer error(int status, String reason) {
    return new Answer(status, Json.encode(Map.of("error", reason)));
  }

  static Answer of(Refusal refusal) {
    return error(refusal.status, String.valueOf(refusal.getMessage()));
  }
}
