package dev.orrery.internal.codec;

import dev.orrery.WireName;
import dev.orrery.internal.address.Text;
import java.lang.reflect.AnnotatedElement;
import java.util.Optional;

/** What types, fields and constants are called on the wire. */
final class Names {
  private static final int MAX_QUOTED = 120;

  private Names() {}

  /**
   * A variant is named after its sealed parent, then itself. So the name is the same whether the
   * sender declared the whole protocol or a part of it.
   */
  static String of(Class<?> type) {
    String own = of(type, type.getSimpleName());
    Optional<Class<?>> parent = Sealed.parentOf(type);
    return own.contains(".") || parent.isEmpty()
        ? of(type, inSource(type))
        : of(parent.get()) + "." + own;
  }

  /**
   * A class that is not taken apart, as one of the JDK or one with a codec, has only its own name.
   */
  static String of(Class<?> type, Shape shape) {
    return type.isRecord() || type.isEnum() || type.isInterface() || shape instanceof RecordShape
        ? of(type)
        : of(type, inSource(type));
  }

  static String whole(String name) throws Misfit {
    if (!Text.isWhole(name)) {
      throw new Misfit("a @WireName cannot hold half a surrogate pair");
    }
    return name;
  }

  static String of(AnnotatedElement element, String otherwise) {
    WireName name = element.getAnnotation(WireName.class);
    return name == null ? otherwise : name.value();
  }

  /** The name with its enclosing classes, without the package. */
  static String inSource(Class<?> type) {
    Class<?> outer = type.getDeclaringClass();
    return outer == null ? type.getSimpleName() : inSource(outer) + "." + type.getSimpleName();
  }

  /** Text from a payload, made fit for one line of a log. */
  static String quote(String text) {
    String shown = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    return "'" + shown.replaceAll("\\p{Cc}", "?") + "'";
  }
}
