package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes and reads the values of one declared type, with no coercion. Thread-safe once built. */
abstract class Shape {
  /**
   * A field, variant, constant or element, for an {@link Outline}.
   *
   * @param step what it adds to its owner's path
   * @param missing what a field is read as when it is not there, or nothing if that fails
   * @param omitted whether a field is left out while it has that value
   */
  record Part(String step, @Nullable Shape shape, String missing, boolean omitted) {
    Part(String step, @Nullable Shape shape) {
      this(step, shape, "", false);
    }
  }

  /** What it is stored as, in words that no renaming of a class changes. */
  abstract String kind();

  List<Part> parts() throws IOException {
    return List.of();
  }

  abstract void write(Object value, JsonGenerator out, Budget budget) throws IOException;

  /** Reads the value whose first token is current, and leaves the parser on its last. */
  abstract Object read(JsonParser in, Budget budget) throws IOException;

  /** What a null on the wire is read as. */
  @Nullable Object ofNull() throws Misfit {
    return null;
  }

  /** Whether a default is written as bare text, not as JSON. */
  boolean isText() {
    return false;
  }

  final void writeNullable(@Nullable Object value, JsonGenerator out, Budget budget)
      throws IOException {
    if (value == null) {
      out.writeNull();
    } else {
      write(value, out, budget);
    }
  }

  final @Nullable Object readNullable(JsonParser in, Budget budget) throws IOException {
    return in.currentToken() == JsonToken.VALUE_NULL ? ofNull() : read(in, budget);
  }

  static void expect(JsonParser in, JsonToken token) throws Misfit {
    if (in.currentToken() != token) {
      throw new Misfit("expected " + describe(token) + " but found " + describe(in.currentToken()));
    }
  }

  static void expectNext(JsonParser in, JsonToken token) throws IOException {
    in.nextToken();
    expect(in, token);
  }

  private static String describe(@Nullable JsonToken token) {
    return switch (token) {
      case null -> "that the payload is cut short";
      case START_OBJECT -> "a record";
      case START_ARRAY -> "a list";
      case VALUE_STRING -> "text";
      case VALUE_NUMBER_INT -> "a whole number";
      case VALUE_NUMBER_FLOAT -> "a floating-point number";
      case VALUE_TRUE, VALUE_FALSE -> "a boolean";
      case VALUE_EMBEDDED_OBJECT -> "bytes";
      case VALUE_NULL -> "null";
      default -> token.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    };
  }
}
