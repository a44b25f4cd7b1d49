package dev.orrery.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;

/**
 * One type as JSON, for storage. It follows the rules for messages, except that handles and replies
 * are refused, and so is an unknown field: dropping it would change history. Thread-safe.
 *
 * @param <T> an event or a state
 */
public final class JsonType<T> {
  /** Fixed, since what one node could store every node must be able to read. */
  private static final int MAX_DEPTH = 500;

  private final Class<T> type;
  private final Shape shape;
  private final JsonFactory factory =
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
          .build();

  /** Fails, naming the field, if the type cannot be stored. */
  public JsonType(Class<T> type) throws CodecException {
    this.type = type;
    Shapes.Answers none =
        answer -> {
          throw new AssertionError("Without references, a reply is refused first");
        };
    try {
      shape = new Shapes(Map.of(), null, none).ofMessage(Declared.of(type));
    } catch (Misfit e) {
      throw failure(e);
    }
  }

  public String write(T value) throws CodecException {
    // Through bytes, because only that generator escapes half a surrogate pair.
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = factory.createGenerator(bytes)) {
      shape.write(value, out, new Budget(Integer.MAX_VALUE));
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
    return bytes.toString(UTF_8);
  }

  public T read(String json) throws CodecException {
    try (JsonParser in = new Strict(factory.createParser(json))) {
      in.nextToken();
      Object value = shape.read(in, new Budget(Integer.MAX_VALUE));
      if (in.nextToken() != null) {
        throw new Misfit("more follows the value");
      }
      return type.cast(value);
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
  }

  private static CodecException failure(Exception e) {
    return new CodecException(Misfit.describe(e), e);
  }

  /** A record's shape skips the value of a field that it does not know, and nothing else. */
  private static final class Strict extends JsonParserDelegate {
    Strict(JsonParser in) {
      super(in);
    }

    @Override
    public JsonParser skipChildren() throws IOException {
      throw new Misfit("the field " + Names.quote(currentName()) + " is unknown");
    }
  }
}
