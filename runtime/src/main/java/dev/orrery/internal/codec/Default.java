package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The value of a {@code @WireDefault}. One that could be changed is made afresh for each owner. */
final class Default {
  private final Shape shape;
  private final String json;
  private final @Nullable Object sample;

  /** Fails if the text does not fit the shape. */
  Default(String text, Shape shape) throws IOException {
    this.shape = shape;
    json =
        shape.isText()
            ? '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"'
            : text;
    sample = parse();
  }

  @Nullable Object get() throws IOException {
    return shape instanceof ScalarShape || shape instanceof EnumShape ? sample : parse();
  }

  /** The same however the annotation spells it. */
  String asStored() throws IOException {
    return Json.write(shape, sample, Budget.unlimited());
  }

  private @Nullable Object parse() throws IOException {
    try (JsonParser in = Json.FACTORY.createParser(json)) {
      return Json.read(shape, in);
    }
  }
}
