package dev.orrery.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Runs a shape over Jackson's JSON. */
final class Json {
  /** Fixed, since what one node could store every node must be able to read. */
  private static final int MAX_DEPTH = 500;

  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          // The default keeps buffers by thread, so each virtual thread would make its own.
          .recyclerPool(JsonRecyclerPools.newConcurrentDequePool())
          .build();

  private Json() {}

  static String write(Shape shape, @Nullable Object value, Budget budget) throws IOException {
    // Through bytes, because only that generator escapes half a surrogate pair.
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
      shape.writeNullable(value, out, budget);
    }
    return bytes.toString(UTF_8);
  }

  static @Nullable Object read(Shape shape, JsonParser in) throws IOException {
    in.nextToken();
    Object value = shape.readNullable(in, Budget.unlimited());
    if (in.nextToken() != null) {
      throw new Misfit("more follows the value");
    }
    return value;
  }
}
