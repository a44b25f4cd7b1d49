package dev.orrery.internal.codec;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Sealed interfaces and sealed abstract classes, of Java and of Kotlin. */
public final class Sealed {
  private Sealed() {}

  /** Whether the type has no instances but those of its {@link #subtypes}. */
  public static boolean is(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers())
        && !type.isEnum()
        && (type.isSealed() || KotlinClass.of(type).filter(KotlinClass::isSealed).isPresent());
  }

  /** Kotlin tells the JVM of them only when it compiles for Java 17 or later. */
  public static List<Class<?>> subtypes(Class<?> type) {
    return type.isSealed()
        ? List.of(type.getPermittedSubclasses())
        : KotlinClass.of(type).orElseThrow().sealedSubclasses();
  }

  /** The first sealed interface that the type implements, or else its sealed superclass. */
  static Optional<Class<?>> parentOf(Class<?> type) {
    List<Class<?>> parents = new ArrayList<>(List.of(type.getInterfaces()));
    if (type.getSuperclass() != null) {
      parents.add(type.getSuperclass());
    }
    return parents.stream().filter(Sealed::is).findFirst();
  }
}
