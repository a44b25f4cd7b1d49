package dev.orrery.examples.http;

import io.vertx.core.json.JsonObject;

/** An HTTP status and its body. */
public record Response(int status, JsonObject body) {
  public static Response error(int status, String message) {
    return new Response(status, JsonObject.of("error", message));
  }

  public static Response missing(String what, String id) {
    return error(404, "There is no " + what + " " + id);
  }
}
