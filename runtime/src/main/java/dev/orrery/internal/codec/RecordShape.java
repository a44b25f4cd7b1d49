package dev.orrery.internal.codec;

import static java.lang.invoke.MethodType.methodType;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.orrery.WireDefault;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record is a map from the names of its fields to their values. */
final class RecordShape extends Shape {
  private static final Object MISSING = new Object();

  private record Field(
      String place,
      SerializedString name,
      MethodHandle accessor,
      Shape shape,
      @Nullable WireDefault declaredDefault) {}

  private final Declared type;
  private final MethodHandle constructor;
  private final Field[] fields;
  private final @Nullable Object[] whenMissing;
  private final Map<String, Integer> positions = new HashMap<>();

  /** Unusable until {@link #findFields}, which may come upon this same shape. */
  RecordShape(Declared type) throws ReflectiveOperationException {
    this.type = type;
    Class<?>[] parameters =
        Arrays.stream(type.raw().getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    constructor =
        MethodHandles.lookup()
            .unreflectConstructor(opened(type.raw().getDeclaredConstructor(parameters)))
            .asSpreader(Object[].class, parameters.length)
            .asType(methodType(Object.class, Object[].class));
    fields = new Field[parameters.length];
    whenMissing = new Object[parameters.length];
    Arrays.fill(whenMissing, MISSING);
  }

  void findFields(Shapes shapes) throws Misfit {
    RecordComponent[] components = type.raw().getRecordComponents();
    for (int i = 0; i < components.length; i++) {
      RecordComponent component = components[i];
      String place = type + "." + component.getName();
      try {
        String name = Names.of(component, component.getName());
        if (positions.put(name, i) != null) {
          throw new Misfit("another field is also named " + name);
        }
        fields[i] =
            new Field(
                place,
                new SerializedString(name),
                MethodHandles.lookup()
                    .unreflect(opened(component.getAccessor()))
                    .asType(methodType(Object.class, Object.class)),
                shapes.of(type.resolve(component.getGenericType())),
                component.getAnnotation(WireDefault.class));
      } catch (Misfit | IllegalAccessException e) {
        throw Misfit.at(place, e);
      }
    }
  }

  /** Runs once all shapes have their fields, since a default is read by its field's shape. */
  void findDefaults() throws Misfit {
    for (int i = 0; i < fields.length; i++) {
      Field field = fields[i];
      try {
        if (field.shape instanceof OptionalShape optional) {
          if (field.declaredDefault != null) {
            throw new Misfit("an Optional takes none, since a missing one is empty");
          }
          whenMissing[i] = optional.ofNull();
        } else if (field.declaredDefault != null) {
          whenMissing[i] = parse(field.declaredDefault.value(), field.shape);
        }
      } catch (IOException | RuntimeException e) {
        throw Misfit.at("@WireDefault of " + field.place, e);
      }
    }
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    out.writeStartObject();
    for (Field field : fields) {
      try {
        Object content = (Object) field.accessor.invokeExact(value);
        if (!(field.shape instanceof OptionalShape optional && optional.isEmpty(content))) {
          out.writeFieldName(field.name);
          field.shape.writeNullable(content, out, budget);
        }
      } catch (Throwable e) {
        throw Misfit.at(field.place, e);
      }
    }
    out.writeEndObject();
  }

  @Override
  Object read(JsonParser in, Budget budget) throws IOException {
    expect(in, JsonToken.START_OBJECT);
    @Nullable Object[] values = new Object[fields.length];
    int next = 0;
    // The sender nearly always has this same record: match names as bytes, in order.
    while (next < fields.length && in.nextFieldName(fields[next].name)) {
      values[next] = readField(fields[next], in, budget);
      next++;
    }
    if (next < fields.length || in.nextToken() != JsonToken.END_OBJECT) {
      readInAnyOrder(values, next, in, budget);
    }
    try {
      return (Object) constructor.invokeExact(values);
    } catch (Throwable e) {
      throw Misfit.at("the constructor of " + type, e);
    }
  }

  private void readInAnyOrder(@Nullable Object[] values, int known, JsonParser in, Budget budget)
      throws IOException {
    System.arraycopy(whenMissing, known, values, known, values.length - known);
    for (; in.currentToken() != JsonToken.END_OBJECT; in.nextToken()) {
      expect(in, JsonToken.FIELD_NAME);
      Integer position = positions.get(in.currentName());
      if (position == null) {
        in.nextToken();
        in.skipChildren();
      } else {
        values[position] = readField(fields[position], in, budget);
      }
    }
    for (int i = known; i < values.length; i++) {
      if (values[i] == MISSING) {
        throw Misfit.at(
            fields[i].place,
            new Misfit("the field is missing, and is neither Optional nor has a @WireDefault"));
      }
    }
  }

  private static @Nullable Object readField(Field field, JsonParser in, Budget budget)
      throws Misfit {
    try {
      in.nextToken();
      return field.shape.readNullable(in, budget);
    } catch (IOException | RuntimeException e) {
      throw Misfit.at(field.place, e);
    }
  }

  private static @Nullable Object parse(String text, Shape shape) throws IOException {
    String json =
        shape.isText()
            ? '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"'
            : text;
    try (JsonParser in = new JsonFactory().createParser(json)) {
      in.nextToken();
      Object value = shape.readNullable(in, new Budget(Integer.MAX_VALUE));
      if (in.nextToken() != null) {
        throw new Misfit("more follows the value");
      }
      return value;
    }
  }

  private static <T extends AccessibleObject> T opened(T member) throws IllegalAccessException {
    if (!member.trySetAccessible()) {
      throw new IllegalAccessException("its module must open the package to Orrery");
    }
    return member;
  }
}
