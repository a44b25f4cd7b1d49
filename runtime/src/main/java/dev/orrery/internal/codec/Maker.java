package dev.orrery.internal.codec;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import dev.orrery.internal.codec.Layout.Property;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls the constructor of a record or class with the values of its fields. Thread-safe. */
final class Maker {
  /** Stands for a parameter that is to get its Kotlin default. */
  static final Object DEFAULT = new Object();

  private final MethodHandle constructor;
  private final List<Property> properties;
  private final List<KotlinClass.Parameter> kotlin;
  private final @Nullable MethodHandle withDefaults;
  private final boolean verifies;

  private Maker(
      MethodHandle constructor,
      List<Property> properties,
      List<KotlinClass.Parameter> kotlin,
      @Nullable MethodHandle withDefaults,
      boolean verifies) {
    this.constructor = constructor;
    this.properties = properties;
    this.kotlin = kotlin;
    this.withDefaults = withDefaults;
    this.verifies = verifies;
  }

  /** Always gives this one instance. */
  static Maker of(Object instance) {
    MethodHandle constant = MethodHandles.constant(Object.class, instance);
    return new Maker(spread(constant), List.of(), List.of(), null, false);
  }

  /** The Kotlin parameters are none for a class of Java. */
  static Maker of(
      Constructor<?> constructor, List<Property> properties, List<KotlinClass.Parameter> kotlin)
      throws ReflectiveOperationException {
    Class<?> type = constructor.getDeclaringClass();
    MethodHandle withDefaults = null;
    if (kotlin.stream().anyMatch(KotlinClass.Parameter::hasDefault)) {
      // Kotlin adds a constructor that also takes a bit for each parameter, and a marker.
      List<Class<?>> types = new ArrayList<>(List.of(constructor.getParameterTypes()));
      types.addAll(Collections.nCopies(masksFor(kotlin.size()), int.class));
      for (Constructor<?> other : type.getDeclaredConstructors()) {
        List<Class<?>> its = List.of(other.getParameterTypes());
        if (other.isSynthetic()
            && its.size() == types.size() + 1
            && its.subList(0, types.size()).equals(types)) {
          withDefaults = handleOf(other);
        }
      }
    }
    return new Maker(handleOf(constructor), properties, kotlin, withDefaults, !type.isRecord());
  }

  boolean hasDefault(int position) {
    return withDefaults != null && kotlin.get(position).hasDefault();
  }

  boolean isNullable(int position) {
    return !kotlin.isEmpty() && kotlin.get(position).nullable();
  }

  Object make(@Nullable Object[] values) throws Throwable {
    Object made =
        withDefaults != null && Arrays.stream(values).anyMatch(value -> value == DEFAULT)
            ? makeWithDefaults(values)
            : (Object) constructor.invokeExact(values);
    if (verifies) {
      verify(made, values);
    }
    return made;
  }

  private Object makeWithDefaults(@Nullable Object[] values) throws Throwable {
    int[] masks = new int[masksFor(values.length)];
    @Nullable Object[] all = Arrays.copyOf(values, values.length + masks.length + 1);
    for (int i = 0; i < values.length; i++) {
      if (values[i] == DEFAULT) {
        masks[i / Integer.SIZE] |= 1 << (i % Integer.SIZE);
        all[i] = Array.get(Array.newInstance(properties.get(i).field().getType(), 1), 0);
      }
    }
    for (int i = 0; i < masks.length; i++) {
      all[values.length + i] = masks[i];
    }
    return (Object) requireNonNull(withDefaults).invokeExact(all);
  }

  /** Nothing makes a class's constructor keep each argument in the field that it was matched to. */
  private void verify(Object made, @Nullable Object[] values) throws Throwable {
    for (int i = 0; i < values.length; i++) {
      Object given = values[i];
      if (given != null
          && given != DEFAULT
          && !isSame(given, (Object) properties.get(i).getter().invokeExact(made))) {
        throw new Misfit(
            "it did not keep the value of "
                + properties.get(i).name()
                + "; take the fields unchanged and in their order (or compile with -parameters), or give the class a codec");
      }
    }
  }

  private static boolean isSame(Object given, @Nullable Object kept) {
    return Objects.deepEquals(given, kept)
        || (given instanceof Collection<?> a
            && kept instanceof Collection<?> b
            && a.size() == b.size()
            && (Arrays.equals(a.toArray(), b.toArray()) || b.containsAll(a)));
  }

  private static int masksFor(int parameters) {
    return Math.ceilDiv(parameters, Integer.SIZE);
  }

  private static MethodHandle handleOf(Constructor<?> constructor) throws IllegalAccessException {
    return spread(
        MethodHandles.lookup().unreflectConstructor(Layout.opened(constructor)).asFixedArity());
  }

  private static MethodHandle spread(MethodHandle handle) {
    return handle
        .asSpreader(Object[].class, handle.type().parameterCount())
        .asType(methodType(Object.class, Object[].class));
  }
}
