package dev.orrery.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.Reply;
import java.util.Arrays;
import java.util.List;

/**
 * The answer of a {@code Reply<Void>}. The application sees null; inside, where null means "none
 * yet", this object stands for it. On the wire it is the name {@code Void} with no body.
 */
public enum NoAnswer implements WireType<Object> {
  TYPE;

  private static final byte[] BYTES = "\4Void".getBytes(UTF_8);

  private static final ClassValue<Boolean> MAY_TAKE_NULL =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> message) {
          Declared type = Declared.of(message);
          List<Declared> answers =
              Arrays.stream(message.getDeclaredFields())
                  .filter(field -> field.getType() == Reply.class)
                  .map(field -> type.resolve(field.getGenericType()).argument(0))
                  .toList();
          return answers.isEmpty()
              || answers.stream().anyMatch(a -> a.raw() == Void.class || !a.unknown().isEmpty());
        }
      };

  /**
   * False if the message's class shows that its reply wants a real answer. On one node nothing else
   * says what a reply's type is.
   */
  public static boolean mayAnswer(Class<?> message) {
    return MAY_TAKE_NULL.get(message);
  }

  @Override
  public byte[] encode(Object value) {
    return BYTES.clone();
  }

  @Override
  public Object decode(byte[] bytes) throws CodecException {
    if (!Arrays.equals(bytes, BYTES)) {
      throw new CodecException("Cannot decode Void: it was sent a value", null);
    }
    return this;
  }

  @Override
  public String toString() {
    return "the answer of a Reply<Void>";
  }
}
