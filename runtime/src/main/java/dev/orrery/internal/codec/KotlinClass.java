package dev.orrery.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.annotation.Annotation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What only Kotlin's {@code @Metadata} says of a class. It is read here because the libraries that
 * read it would be a dependency of every application, or one that each Kotlin user must add.
 *
 * <p>{@code d1} is a zero and then one byte in each character: a string table behind its length,
 * and the Protobuf message {@code Class} of Kotlin's metadata.proto, whose names are indexes into
 * {@code d2}. The constants are that file's field numbers and flags.
 */
final class KotlinClass {
  /** One parameter of the primary constructor. */
  record Parameter(String name, boolean nullable, boolean hasDefault) {}

  private static final int FLAGS = 1;
  private static final int CLASS_CONSTRUCTOR = 8;
  private static final int CLASS_SEALED_SUBCLASS = 16;
  private static final int CONSTRUCTOR_PARAMETER = 2;
  private static final int PARAMETER_NAME = 2;
  private static final int PARAMETER_TYPE = 3;
  private static final int TYPE_NULLABLE = 3;

  private static final int SEALED = 3 << 4;
  private static final int KIND = 7 << 6;
  private static final int OBJECT = 5 << 6;
  private static final int SECONDARY = 1 << 4;
  private static final int DECLARES_DEFAULT = 1 << 1;

  private final Class<?> type;
  private final Message message;
  private final String[] names;

  private KotlinClass(Class<?> type, Annotation metadata) throws ReflectiveOperationException {
    this.type = type;
    names = (String[]) element(metadata, "d2");
    String text = String.join("", (String[]) element(metadata, "d1"));
    ByteBuffer in = ByteBuffer.wrap(text.substring(1).getBytes(ISO_8859_1));
    var unusedStringTable = Message.delimited(in);
    message = new Message(in.slice());
  }

  static Optional<KotlinClass> of(Class<?> type) {
    for (Annotation annotation : type.getDeclaredAnnotations()) {
      try {
        if (annotation.annotationType().getName().equals("kotlin.Metadata")
            && element(annotation, "k").equals(1)) { // The other kinds are files and lambdas.
          return Optional.of(new KotlinClass(type, annotation));
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("Cannot read Kotlin's metadata of " + type.getName(), e);
      }
    }
    return Optional.empty();
  }

  boolean isSealed() {
    return (message.number(FLAGS) & SEALED) == SEALED;
  }

  boolean isObject() {
    return (message.number(FLAGS) & KIND) == OBJECT;
  }

  List<Class<?>> sealedSubclasses() {
    List<Class<?>> subclasses = new ArrayList<>();
    for (Message packed : message.all(CLASS_SEALED_SUBCLASS)) {
      while (packed.bytes.hasRemaining()) {
        String descriptor = names[(int) Message.varint(packed.bytes)];
        String name = descriptor.substring(1, descriptor.length() - 1).replace('/', '.');
        try {
          subclasses.add(Class.forName(name, false, type.getClassLoader()));
        } catch (ClassNotFoundException e) {
          throw new TypeNotPresentException(name, e);
        }
      }
    }
    return subclasses;
  }

  Optional<List<Parameter>> primaryConstructor() {
    return message.all(CLASS_CONSTRUCTOR).stream()
        .filter(constructor -> (constructor.number(FLAGS) & SECONDARY) == 0)
        .findFirst()
        .map(primary -> primary.all(CONSTRUCTOR_PARAMETER).stream().map(this::parameter).toList());
  }

  private Parameter parameter(Message parameter) {
    return new Parameter(
        names[parameter.number(PARAMETER_NAME)],
        parameter.all(PARAMETER_TYPE).stream().anyMatch(t -> t.number(TYPE_NULLABLE) != 0),
        (parameter.number(FLAGS) & DECLARES_DEFAULT) != 0);
  }

  private static Object element(Annotation annotation, String name)
      throws ReflectiveOperationException {
    return annotation.annotationType().getMethod(name).invoke(annotation);
  }

  /** A Protobuf message, whose fields are numbers or further bytes. */
  private record Message(ByteBuffer bytes) {
    int number(int field) {
      List<Object> values = values(field);
      return values.isEmpty() ? 0 : ((Long) values.getFirst()).intValue();
    }

    List<Message> all(int field) {
      return values(field).stream().map(Message.class::cast).toList();
    }

    private List<Object> values(int field) {
      List<Object> values = new ArrayList<>();
      for (ByteBuffer in = bytes.duplicate(); in.hasRemaining(); ) {
        long tag = varint(in);
        Object value =
            switch ((int) tag & 7) {
              case 0 -> varint(in);
              case 1 -> in.getLong();
              case 2 -> delimited(in);
              default -> in.getInt();
            };
        if (tag >> 3 == field) {
          values.add(value);
        }
      }
      return values;
    }

    static Message delimited(ByteBuffer in) {
      int length = (int) varint(in);
      Message inner = new Message(in.slice(in.position(), length));
      in.position(in.position() + length);
      return inner;
    }

    static long varint(ByteBuffer in) {
      long value = 0;
      for (int shift = 0; ; shift += 7) {
        byte next = in.get();
        value |= (next & 0x7FL) << shift;
        if (next >= 0) {
          return value;
        }
      }
    }
  }
}
