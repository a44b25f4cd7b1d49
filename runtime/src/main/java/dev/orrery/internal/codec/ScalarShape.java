package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonParser.NumberType;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.cbor.CBORParser;
import dev.orrery.internal.address.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that most messages consist of, each in its most compact form. */
final class ScalarShape extends Shape {
  private enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    CHAR,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    STRING,
    INSTANT
  }

  private static final Map<Class<?>, Kind> KINDS =
      Map.of(
          Boolean.class, Kind.BOOLEAN,
          Byte.class, Kind.BYTE,
          Short.class, Kind.SHORT,
          Character.class, Kind.CHAR,
          Integer.class, Kind.INT,
          Long.class, Kind.LONG,
          Float.class, Kind.FLOAT,
          Double.class, Kind.DOUBLE,
          String.class, Kind.STRING,
          Instant.class, Kind.INSTANT);

  private static final String CODE_UNITS = "utf-16";

  private final Kind kind;
  private final Class<?> type;

  private ScalarShape(Kind kind, Class<?> type) {
    this.kind = kind;
    this.type = type;
  }

  static @Nullable Shape of(Declared type) {
    Kind kind = KINDS.get(type.boxed());
    return kind == null ? null : new ScalarShape(kind, type.raw());
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    switch (kind) {
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case BYTE -> out.writeNumber((Byte) value);
      case SHORT -> out.writeNumber((Short) value);
      case CHAR -> out.writeNumber((int) (Character) value);
      case INT -> out.writeNumber((Integer) value);
      case LONG -> out.writeNumber((Long) value);
      case FLOAT -> out.writeNumber((Float) value);
      case DOUBLE -> out.writeNumber((Double) value);
      case STRING -> writeText((String) value, out);
      case INSTANT -> {
        Instant instant = (Instant) value;
        out.writeArray(new long[] {instant.getEpochSecond(), instant.getNano()}, 0, 2);
      }
    }
  }

  @Override
  Object read(JsonParser in, Budget budget) throws IOException {
    return switch (kind) {
      case BOOLEAN -> bool(in);
      case BYTE -> (byte) whole(in, Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SHORT -> (short) whole(in, Short.MIN_VALUE, Short.MAX_VALUE);
      case CHAR -> (char) whole(in, Character.MIN_VALUE, Character.MAX_VALUE);
      case INT -> (int) whole(in, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case LONG -> whole(in, Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT -> single(in);
      case DOUBLE -> floating(in);
      case STRING -> text(in);
      case INSTANT -> instant(in);
    };
  }

  @Override
  @Nullable Object ofNull() throws Misfit {
    if (type.isPrimitive()) {
      throw new Misfit("null does not fit " + type);
    }
    return null;
  }

  @Override
  boolean isText() {
    return kind == Kind.STRING || kind == Kind.INSTANT;
  }

  @Override
  String kind() {
    return type.getSimpleName();
  }

  /** CBOR's text is UTF-8, which has no form for half a surrogate pair; JSON has its escapes. */
  static void writeText(String text, JsonGenerator out) throws IOException {
    if (Text.isWhole(text) || !out.canWriteBinaryNatively()) {
      out.writeString(text);
      return;
    }
    ByteBuffer units = ByteBuffer.allocate(Character.BYTES * text.length());
    units.asCharBuffer().put(text);
    out.writeStartObject();
    out.writeFieldName(CODE_UNITS);
    out.writeBinary(units.array());
    out.writeEndObject();
  }

  static String text(JsonParser in) throws IOException {
    if (in.currentToken() != JsonToken.START_OBJECT) {
      expect(in, JsonToken.VALUE_STRING);
      return in.getText();
    }
    if (!CODE_UNITS.equals(in.nextFieldName())) {
      throw new Misfit("expected text but found a record");
    }
    expectNext(in, JsonToken.VALUE_EMBEDDED_OBJECT);
    byte[] units = in.getBinaryValue();
    if (units.length % Character.BYTES != 0) {
      throw new Misfit("the text is cut short");
    }
    expectNext(in, JsonToken.END_OBJECT);
    return ByteBuffer.wrap(units).asCharBuffer().toString();
  }

  private static boolean bool(JsonParser in) throws Misfit {
    if (in.currentToken() == JsonToken.VALUE_FALSE) {
      return false;
    }
    expect(in, JsonToken.VALUE_TRUE);
    return true;
  }

  private long whole(JsonParser in, long min, long max) throws IOException {
    expect(in, JsonToken.VALUE_NUMBER_INT);
    // Asked first: Jackson's own range error would print a number of any size.
    if (in.getNumberType() != NumberType.BIG_INTEGER) {
      long value = in.getLongValue();
      if (value >= min && value <= max) {
        return value;
      }
    }
    throw outOfRange();
  }

  private double floating(JsonParser in) throws IOException {
    if (in.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return (double) whole(in, Long.MIN_VALUE, Long.MAX_VALUE);
    }
    expect(in, JsonToken.VALUE_NUMBER_FLOAT);
    if (in.getNumberType() == NumberType.BIG_DECIMAL) {
      throw outOfRange();
    }
    double value = in.getDoubleValue();
    if (kind == Kind.FLOAT && Double.isFinite(value) && Float.isInfinite((float) value)) {
      throw outOfRange();
    }
    return value;
  }

  /** Digits that are read as a double first are rounded twice, which changes some floats. */
  private float single(JsonParser in) throws IOException {
    float value = (float) floating(in);
    return in instanceof CBORParser || !Float.isFinite(value)
        ? value
        : Float.parseFloat(in.getText());
  }

  private Instant instant(JsonParser in) throws IOException {
    if (in.currentToken() == JsonToken.VALUE_STRING) {
      return Instant.parse(TextShape.bounded(in.getText())); // As a default is written.
    }
    expect(in, JsonToken.START_ARRAY);
    in.nextToken();
    long seconds = whole(in, Long.MIN_VALUE, Long.MAX_VALUE);
    in.nextToken();
    long nanos = whole(in, 0, Integer.MAX_VALUE);
    expectNext(in, JsonToken.END_ARRAY);
    return Instant.ofEpochSecond(seconds, nanos);
  }

  private Misfit outOfRange() {
    return new Misfit("the number does not fit " + type.getSimpleName());
  }
}
