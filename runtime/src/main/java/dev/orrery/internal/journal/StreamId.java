package dev.orrery.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Whose events: one durable service. */
public record StreamId(String type, String id) {
  // A type, an id and a reminder's name together must fit PostgreSQL's index entry of 2,704 bytes.
  public static final int MAX_NAME_BYTES = 255;
  public static final int MAX_ID_BYTES = 1024;

  public StreamId {
    storable("A durable service's id", id, MAX_ID_BYTES);
  }

  /**
   * Refuses text that a database would reject or alter. Commits are shared, so one bad key would
   * fail the others in its batch.
   */
  public static String storable(String what, String text, int maxBytes) {
    int bytes = text.getBytes(UTF_8).length;
    if (bytes < 1 || bytes > maxBytes) {
      throw new IllegalArgumentException(
          what + " needs 1 to " + maxBytes + " bytes of UTF-8, not " + bytes);
    }
    if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw new IllegalArgumentException(what + " cannot hold U+0000 or half a surrogate pair");
    }
    return text;
  }

  @Override
  public String toString() {
    return type + " '" + id + "'";
  }
}
