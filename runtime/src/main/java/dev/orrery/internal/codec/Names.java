package dev.orrery.internal.codec;

import dev.orrery.WireName;
import java.lang.reflect.AnnotatedElement;

/** What types, fields and constants are called on the wire. */
final class Names {
  private static final int MAX_QUOTED = 120;

  private Names() {}

  /**
   * A variant is named after the first sealed interface it implements, then itself. So the name is
   * the same whether the sender declared the whole protocol or a part of it.
   */
  static String of(Class<?> type) {
    String own = of(type, type.getSimpleName());
    if (!own.contains(".") && (type.isRecord() || type.isEnum() || type.isInterface())) {
      for (Class<?> parent : type.getInterfaces()) {
        if (parent.isSealed()) {
          return of(parent) + "." + own;
        }
      }
    }
    return of(type, inSource(type));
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
