package dev.orrery.examples.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import java.util.regex.Pattern;

/** Reads the parts of a request, or throws {@link IllegalArgumentException} with the cause. */
public final class Input {
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{1,64}");

  private Input() {}

  public static JsonObject object(Buffer body) {
    try {
      if (Json.decodeValue(body) instanceof JsonObject object) {
        return object;
      }
      throw new IllegalArgumentException("The body must be a JSON object");
    } catch (DecodeException e) {
      throw new IllegalArgumentException("The body is not JSON: " + e.getMessage(), e);
    }
  }

  public static String id(String what, Object value) {
    if (value instanceof String id && ID.matcher(id).matches()) {
      return id;
    }
    throw new IllegalArgumentException(what + " must be 1 to 64 of A-Z, a-z, 0-9, _ and -");
  }

  public static long number(JsonObject body, String field, long least, long most) {
    Object value = body.getValue(field);
    if (value instanceof Integer || value instanceof Long) {
      long number = ((Number) value).longValue();
      if (number >= least && number <= most) {
        return number;
      }
    }
    throw new IllegalArgumentException(
        "\"" + field + "\" must be a whole number from " + least + " to " + most);
  }
}
