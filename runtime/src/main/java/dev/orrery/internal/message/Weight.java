package dev.orrery.internal.message;

import dev.orrery.Handle;
import dev.orrery.Reply;
import dev.orrery.internal.mailbox.Envelope;
import io.vertx.core.buffer.Buffer;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that a message holds, for a queue that is bounded in bytes. It reads fields
 * and the JDK's collections, so it runs none of the application's code. It looks at a few dozen
 * objects at most, and takes a collection's first elements as typical.
 */
public final class Weight {
  private static final int OBJECT = 24;
  private static final int SAMPLE = 3;
  private static final int MOST_OBJECTS = 64;

  private static final ClassValue<List<Field>> REFERENCES =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
              .filter(each -> each.getClassLoader() != null)
              .flatMap(each -> Stream.of(each.getDeclaredFields()))
              .filter(f -> !Modifier.isStatic(f.getModifiers()) && !f.getType().isPrimitive())
              .filter(Field::trySetAccessible)
              .toList();
        }
      };

  private int objectsLeft = MOST_OBJECTS;

  private Weight() {}

  /** The bytes of an envelope with its message, roughly. */
  public static long of(Envelope envelope) {
    try {
      return 4 * OBJECT + new Weight().weigh(envelope.message());
    } catch (RuntimeException | IllegalAccessException | LinkageError unreadable) {
      return (long) MOST_OBJECTS * OBJECT;
    }
  }

  private long weigh(@Nullable Object value) throws IllegalAccessException {
    if (value == null || value instanceof Enum<?>) {
      return 0;
    }
    if (--objectsLeft < 0 || value instanceof Handle<?> || value instanceof Reply<?>) {
      return OBJECT;
    }
    boolean ofJdk = value.getClass().getClassLoader() == null;
    return OBJECT
        + switch (value) {
          case String text -> text.length();
          case byte[] bytes -> bytes.length;
          case ByteBuffer buffer -> buffer.capacity();
          case Buffer buffer -> buffer.length();
          case Object[] array -> sample(Arrays.asList(array));
          case Collection<?> elements when ofJdk -> sample(elements);
          case Map<?, ?> map when ofJdk -> sample(map.keySet()) + sample(map.values());
          case Optional<?> optional -> weigh(optional.orElse(null));
          default -> value.getClass().isArray() ? 8L * Array.getLength(value) : fields(value);
        };
  }

  private long sample(Collection<?> elements) throws IllegalAccessException {
    long sum = 0;
    int seen = 0;
    for (Iterator<?> each = elements.iterator(); each.hasNext() && seen < SAMPLE; seen++) {
      sum += 8 + weigh(each.next());
    }
    return seen == 0 ? 0 : sum * elements.size() / seen;
  }

  private long fields(Object value) throws IllegalAccessException {
    long sum = 0;
    for (Field field : REFERENCES.get(value.getClass())) {
      sum += 4 + weigh(field.get(value));
    }
    return sum;
  }
}
