package dev.orrery.internal.codec;

import static java.util.stream.Collectors.joining;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A type with its variables filled in. An array's one argument is its element. What stays unknown
 * is {@code Object}, with the variable or wildcard as its {@code unknown} text.
 */
record Declared(Class<?> raw, List<Declared> arguments, String unknown) {
  static Declared of(Class<?> type) {
    List<Declared> arguments =
        type.isArray()
            ? List.of(of(type.getComponentType()))
            : Arrays.stream(type.getTypeParameters()).map(Declared::unknown).toList();
    return new Declared(type, arguments, "");
  }

  private static Declared unknown(Type type) {
    return new Declared(Object.class, List.of(), type.getTypeName());
  }

  Declared argument(int index) {
    return arguments.get(index);
  }

  Class<?> boxed() {
    return MethodType.methodType(raw).wrap().returnType();
  }

  int depth() {
    return 1 + arguments.stream().mapToInt(Declared::depth).max().orElse(0);
  }

  /** The type of one of this type's fields. A wildcard stands for its bound. */
  Declared resolve(Type type) {
    return switch (type) {
      case Class<?> plain -> of(plain);
      case ParameterizedType generic ->
          new Declared(
              (Class<?>) generic.getRawType(),
              Arrays.stream(generic.getActualTypeArguments()).map(this::resolve).toList(),
              "");
      case GenericArrayType array -> {
        Declared element = resolve(array.getGenericComponentType());
        yield new Declared(element.raw.arrayType(), List.of(element), "");
      }
      case WildcardType wildcard when wildcard.getLowerBounds().length > 0 ->
          resolve(wildcard.getLowerBounds()[0]);
      case WildcardType wildcard when wildcard.getUpperBounds()[0] != Object.class ->
          resolve(wildcard.getUpperBounds()[0]);
      default -> {
        int index = List.of(raw.getTypeParameters()).indexOf(type);
        yield index < 0 ? unknown(type) : argument(index);
      }
    };
  }

  /** A permitted subtype, with the variables that it passes on to this sealed type filled in. */
  Declared variant(Class<?> subtype) {
    List<Type> passed =
        Stream.concat(
                Arrays.stream(subtype.getGenericInterfaces()),
                Stream.ofNullable(subtype.getGenericSuperclass()))
            .filter(type -> type instanceof ParameterizedType p && p.getRawType() == raw)
            .flatMap(type -> Arrays.stream(((ParameterizedType) type).getActualTypeArguments()))
            .toList();
    return new Declared(
        subtype,
        Arrays.stream(subtype.getTypeParameters())
            .map(
                (TypeVariable<?> v) ->
                    passed.contains(v) ? argument(passed.indexOf(v)) : unknown(v))
            .toList(),
        "");
  }

  @Override
  public String toString() {
    if (!unknown.isEmpty()) {
      return unknown;
    }
    String name = Names.inSource(raw);
    return arguments.isEmpty() || raw.isArray()
        ? name
        : arguments.stream().map(Declared::toString).collect(joining(", ", name + "<", ">"));
  }
}
