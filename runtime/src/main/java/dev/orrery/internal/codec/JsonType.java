package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One type as JSON, for storage. It follows the rules for messages, except that handles and replies
 * are refused, and so is an unknown field: dropping it would change history. Thread-safe.
 *
 * @param <T> an event or a state
 */
public final class JsonType<T> {
  private record Form<T>(Class<T> type, Shapes.Storage storage) {}

  private final Form<T> form;
  private final CodecTable codecs;

  /** Its shape, if no codec can change that. */
  private final @Nullable Shape fixed;

  private JsonType(Form<T> form, CodecTable codecs, @Nullable Shape fixed) {
    this.form = form;
    this.codecs = codecs;
    this.fixed = fixed;
  }

  /** As {@link #ofState}, but its collections are read as a message's are. */
  public static <T> JsonType<T> ofEvent(Class<T> type) throws CodecException {
    return of(new Form<>(type, Shapes.Storage.EVENT));
  }

  /**
   * All its collections are read as mutable ones, since {@code apply} may change them in place.
   *
   * @throws CodecException naming the field, if it cannot be stored and no codec could mend that
   */
  public static <T> JsonType<T> ofState(Class<T> type) throws CodecException {
    return of(new Form<>(type, Shapes.Storage.STATE));
  }

  private static <T> JsonType<T> of(Form<T> form) throws CodecException {
    CodecTable none = new CodecTable();
    Shapes shapes = new Shapes(none, form.storage);
    try {
      Shape shape = shapes.ofMessage(Declared.of(form.type));
      return new JsonType<>(form, none, shapes.openToCodecs().isEmpty() ? shape : null);
    } catch (Misfit e) {
      if (e.needsCodec()) {
        return new JsonType<>(form, none, null);
      }
      throw failure(e);
    }
  }

  /** The same type with these codecs, which are looked up at its first use. */
  public JsonType<T> with(CodecTable table) {
    return fixed != null ? this : new JsonType<>(form, table, null);
  }

  public String write(T value) throws CodecException {
    return write(value, Budget.unlimited());
  }

  /** Also refuses a state that would behave differently once it is read back. */
  public String writeSnapshot(T state) throws CodecException {
    return write(state, Budget.forSnapshot());
  }

  private String write(T value, Budget budget) throws CodecException {
    try {
      return Json.write(shape(), value, budget);
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
  }

  public T read(String json) throws CodecException {
    try (JsonParser in = new Strict(Json.FACTORY.createParser(json))) {
      Object value = Json.read(shape(), in);
      if (value == null) {
        throw new Misfit("expected a value but found null");
      }
      return form.type.cast(value);
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
  }

  Shape shape() throws CodecException {
    Shape shape = fixed != null ? fixed : codecs.stored.get(form);
    if (shape == null) {
      Shapes shapes = new Shapes(codecs, form.storage);
      try {
        shape = shapes.ofMessage(Declared.of(form.type));
      } catch (Misfit e) {
        throw e.needsCodec()
            ? new CodecException(e.getMessage() + " or Journal.codec", e)
            : failure(e);
      }
      codecs.usedAsParts(shapes.openToCodecs());
      codecs.stored.put(form, shape);
    }
    return shape;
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
