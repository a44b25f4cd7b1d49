package dev.orrery.cluster.internal.admin;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.vertx.core.json.Json;
import java.io.UncheckedIOException;
import java.util.Map;

/** An HTTP status and the JSON that goes with it. */
record Answer(int status, String json) {
  /** A newer member's answers may have more fields. */
  private static final ObjectMapper READER =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();

  private record Failure(String error) {}

  static Answer of(Object body) {
    return new Answer(200, Json.encode(body));
  }

  static Answer error(int status, String reason) {
    return new Answer(status, Json.encode(Map.of("error", reason)));
  }

  static Answer of(Refusal refusal) {
    return error(refusal.status, String.valueOf(refusal.getMessage()));
  }

  <T> T read(Class<T> type) {
    try {
      return READER.readValue(json, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Why that member gave this in place of an answer, in a sentence that names it. */
  String reasonOf(String member) {
    String reason = read(Failure.class).error();
    return reason.startsWith("Node " + member) ? reason : "Node " + member + ": " + reason;
  }

  /** As it goes to another member. */
  byte[] toBytes() {
    return Json.encodeToBuffer(this).getBytes();
  }
}
