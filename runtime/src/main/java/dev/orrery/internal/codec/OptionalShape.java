package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An optional is its bare value, or null; a record leaves an empty one out. */
final class OptionalShape extends Shape {
  private final Shape content;
  private final Object empty;
  private final Function<Object, Object> wrap;
  private final Function<Object, Object> unwrap;

  private OptionalShape(
      Shape content, Object empty, Function<Object, Object> wrap, Function<Object, Object> unwrap) {
    this.content = content;
    this.empty = empty;
    this.wrap = wrap;
    this.unwrap = unwrap;
  }

  static @Nullable Shape of(Declared type, Shapes shapes) throws Misfit {
    if (type.raw() == Optional.class) {
      Shape content = shapes.of(type.argument(0));
      if (content instanceof OptionalShape) {
        throw new Misfit(type + " has two ways to be empty; use a sealed interface");
      }
      return new OptionalShape(
          content, Optional.empty(), Optional::of, value -> ((Optional<?>) value).orElseThrow());
    }
    if (type.raw() == OptionalInt.class) {
      return new OptionalShape(
          shapes.of(Declared.of(int.class)),
          OptionalInt.empty(),
          value -> OptionalInt.of((Integer) value),
          value -> ((OptionalInt) value).orElseThrow());
    }
    if (type.raw() == OptionalLong.class) {
      return new OptionalShape(
          shapes.of(Declared.of(long.class)),
          OptionalLong.empty(),
          value -> OptionalLong.of((Long) value),
          value -> ((OptionalLong) value).orElseThrow());
    }
    if (type.raw() == OptionalDouble.class) {
      return new OptionalShape(
          shapes.of(Declared.of(double.class)),
          OptionalDouble.empty(),
          value -> OptionalDouble.of((Double) value),
          value -> ((OptionalDouble) value).orElseThrow());
    }
    return null;
  }

  boolean isEmpty(@Nullable Object value) {
    return value == null || empty.equals(value);
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    content.writeNullable(isEmpty(value) ? null : unwrap.apply(value), out, budget);
  }

  @Override
  Object read(JsonParser in, Budget budget) throws IOException {
    return wrap.apply(content.read(in, budget));
  }

  @Override
  Object ofNull() {
    return empty;
  }

  @Override
  String kind() {
    return content.kind();
  }

  Shape content() {
    return content;
  }
}
