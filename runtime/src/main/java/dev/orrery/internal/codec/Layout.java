package dev.orrery.internal.codec;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Comparator.comparing;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * How a record or an immutable class comes apart and goes together: its fields, in the order in
 * which one constructor takes them all.
 */
record Layout(List<Layout.Property> properties, Maker maker) {
  private static final String FIX = ", or give the class a codec with Node.codec";

  /** One field. The getter takes and gives an {@code Object}. */
  record Property(Field field, Declared type, MethodHandle getter, List<AnnotatedElement> places) {
    String name() {
      return field.getName();
    }

    /** A field of a generic superclass is wider than the parameter that fills it. */
    boolean isFilledBy(Class<?> parameter) {
      return parameter == field.getType()
          || (parameter == type.raw() && !field.getDeclaringClass().isRecord());
    }

    <A extends Annotation> Optional<A> annotation(Class<A> kind) {
      return places.stream()
          .filter(place -> place.isAnnotationPresent(kind))
          .map(place -> place.getAnnotation(kind))
          .findFirst();
    }
  }

  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  static Layout of(Declared type) throws Misfit {
    try {
      return find(type);
    } catch (ReflectiveOperationException e) {
      throw Misfit.needsCodec(type + " cannot be taken apart: " + e.getMessage() + FIX);
    }
  }

  private static Layout find(Declared type) throws Misfit, ReflectiveOperationException {
    Class<?> raw = type.raw();
    Optional<KotlinClass> kotlin = KotlinClass.of(raw);
    if (kotlin.filter(KotlinClass::isObject).isPresent()) {
      return new Layout(List.of(), Maker.of(opened(raw.getDeclaredField("INSTANCE")).get(null)));
    }
    List<Property> fields = raw.isRecord() ? componentsOf(type) : fieldsOf(type);
    List<KotlinClass.Parameter> parameters =
        kotlin.flatMap(KotlinClass::primaryConstructor).orElse(List.of());
    List<Property> ordered;
    if (!parameters.isEmpty()) {
      ordered = byName(fields, parameters.stream().map(KotlinClass.Parameter::name).toList());
      requireAll(type, fields, ordered, parameters.size());
    } else {
      ordered = raw.isRecord() ? fields : inConstructorOrder(type, fields);
    }
    Constructor<?> constructor =
        constructorsOf(raw).stream()
            .filter(candidate -> takes(candidate, ordered))
            .findFirst()
            .orElseThrow(() -> new NoSuchMethodException("no constructor takes just its fields"));
    if (ordered.isEmpty() && !raw.isRecord() && hasStaticInstance(raw)) {
      throw Misfit.needsCodec(
          type + " has no fields, so its instances would be mixed up; make it an enum" + FIX);
    }
    return new Layout(ordered, Maker.of(constructor, ordered, parameters));
  }

  private static List<Property> componentsOf(Declared type) throws ReflectiveOperationException {
    List<Property> properties = new ArrayList<>();
    for (RecordComponent component : type.raw().getRecordComponents()) {
      Field field = type.raw().getDeclaredField(component.getName());
      properties.add(
          new Property(
              field,
              type.resolve(component.getGenericType()),
              erased(MethodHandles.lookup().unreflect(opened(component.getAccessor()))),
              List.of(component, field))); // Kotlin's records have their annotations on the field.
    }
    return properties;
  }

  /** A superclass's come first, but for those that a Kotlin subclass overrides. */
  private static List<Property> fieldsOf(Declared type) throws Misfit, IllegalAccessException {
    Class<?> parent = type.raw().getSuperclass();
    List<Property> properties = new ArrayList<>();
    if (parent != Object.class) {
      if (isJdk(parent)) {
        throw Misfit.needsCodec(type + " extends " + parent.getName() + "; use a record" + FIX);
      }
      properties.addAll(fieldsOf(type.resolve(type.raw().getGenericSuperclass())));
    }
    for (Field field : type.raw().getDeclaredFields()) {
      int modifiers = field.getModifiers();
      if (Modifier.isStatic(modifiers)
          || Modifier.isTransient(modifiers)
          || isLazyProperty(field)) {
        continue;
      }
      if (!Modifier.isFinal(modifiers)) {
        throw Misfit.needsCodec(
            "%s.%s can change; make it final (in Kotlin, a val)%s"
                .formatted(type, field.getName(), FIX));
      }
      if (KotlinClass.of(type.raw()).isPresent()) {
        properties.removeIf(inherited -> inherited.name().equals(field.getName()));
      }
      properties.add(
          new Property(
              field,
              type.resolve(field.getGenericType()),
              erased(MethodHandles.lookup().unreflectGetter(opened(field))),
              List.of(field)));
    }
    return properties;
  }

  private static boolean isLazyProperty(Field field) {
    return field.getType().getName().equals("kotlin.Lazy") && field.getName().endsWith("$delegate");
  }

  /** By name if the class was compiled with its parameters' names, and else by type and order. */
  private static List<Property> inConstructorOrder(Declared type, List<Property> fields)
      throws Misfit {
    List<Property> best = List.of();
    for (Constructor<?> constructor : constructorsOf(type.raw())) {
      List<Parameter> parameters = List.of(constructor.getParameters());
      List<Property> taken = byName(fields, parameters.stream().map(Parameter::getName).toList());
      if (taken.size() < parameters.size()) {
        taken = byType(fields, constructor.getParameterTypes());
      }
      if (takes(constructor, taken) && taken.size() > best.size()) {
        best = taken;
      }
    }
    requireAll(type, fields, best, best.size());
    return best;
  }

  /** In an order that is the same in every JVM. */
  private static List<Constructor<?>> constructorsOf(Class<?> type) {
    return Arrays.stream(type.getDeclaredConstructors())
        .sorted(comparing(Object::toString))
        .toList();
  }

  private static boolean takes(Constructor<?> constructor, List<Property> fields) {
    Class<?>[] types = constructor.getParameterTypes();
    return types.length == fields.size()
        && IntStream.range(0, types.length).allMatch(i -> fields.get(i).isFilledBy(types[i]));
  }

  private static List<Property> byName(List<Property> fields, List<String> names) {
    List<Property> left = new ArrayList<>(fields);
    return names.stream()
        .flatMap(name -> take(left, field -> field.name().equals(name)).stream())
        .toList();
  }

  private static List<Property> byType(List<Property> fields, Class<?>[] types) {
    List<Property> left = new ArrayList<>(fields);
    return Arrays.stream(types)
        .flatMap(type -> take(left, field -> field.isFilledBy(type)).stream())
        .toList();
  }

  private static Optional<Property> take(List<Property> left, Predicate<Property> wanted) {
    Optional<Property> found = left.stream().filter(wanted).findFirst();
    found.ifPresent(left::remove);
    return found;
  }

  private static void requireAll(
      Declared type, List<Property> fields, List<Property> taken, int parameters) throws Misfit {
    for (Property field : fields) {
      if (!taken.contains(field)) {
        throw Misfit.needsCodec(
            "%s.%s is not among the parameters of a constructor that takes all fields; add it there, or make it transient%s"
                .formatted(type, field.name(), FIX));
      }
    }
    if (taken.size() < parameters) {
      throw Misfit.needsCodec(
          "the constructor of "
              + type
              + " has a parameter that is no field; make each a val"
              + FIX);
    }
  }

  /** A singleton, or constants told apart by identity. */
  private static boolean hasStaticInstance(Class<?> type) {
    Class<?> outer = type.getDeclaringClass();
    return Arrays.stream(type.getDeclaredFields()).anyMatch(field -> field.getType() == type)
        || (outer != null
            && Arrays.stream(outer.getDeclaredFields())
                .anyMatch(
                    field -> field.getType() == type && Modifier.isStatic(field.getModifiers())));
  }

  private static MethodHandle erased(MethodHandle getter) {
    return getter.asType(methodType(Object.class, Object.class));
  }

  static <T extends AccessibleObject> T opened(T member) throws IllegalAccessException {
    if (!member.trySetAccessible()) {
      throw new IllegalAccessException("its module must open the package to Orrery");
    }
    return member;
  }
}
