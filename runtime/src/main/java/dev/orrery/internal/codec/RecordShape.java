package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.orrery.OmitDefault;
import dev.orrery.WireDefault;
import dev.orrery.WireName;
import dev.orrery.internal.codec.Layout.Property;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A record or an immutable class is a map from the names of its fields to their values. */
final class RecordShape extends Shape {
  private static final Object MISSING = new Object();

  private record Field(
      String place,
      SerializedString name,
      MethodHandle getter,
      Shape shape,
      boolean omitsDefault) {}

  private final Declared type;
  private final Layout layout;
  private final Field[] fields;

  /** For each field: a value, a {@link Default}, {@link Maker#DEFAULT} or {@link #MISSING}. */
  private final @Nullable Object[] whenMissing;

  private final Map<String, Integer> positions = new HashMap<>();

  /** Unusable until {@link #findFields}, which may come upon this same shape. */
  RecordShape(Declared type) throws Misfit {
    this.type = type;
    layout = Layout.of(type);
    fields = new Field[layout.properties().size()];
    whenMissing = new Object[fields.length];
    Arrays.fill(whenMissing, MISSING);
  }

  void findFields(Shapes shapes) throws Misfit {
    for (int i = 0; i < fields.length; i++) {
      Property property = layout.properties().get(i);
      String place = type + "." + property.name();
      try {
        String name =
            Names.whole(
                property.annotation(WireName.class).map(WireName::value).orElse(property.name()));
        if (positions.put(name, i) != null) {
          throw new Misfit("another field is also named " + name);
        }
        fields[i] =
            new Field(
                place,
                new SerializedString(name),
                property.getter(),
                shapes.of(property.type()),
                shapes.isForStorage() && property.annotation(OmitDefault.class).isPresent());
      } catch (Misfit e) {
        throw Misfit.at(place, e);
      }
    }
  }

  /** Runs once all shapes have their fields, since a default is read by its field's shape. */
  void findDefaults() throws Misfit {
    for (int i = 0; i < fields.length; i++) {
      Field field = fields[i];
      Property property = layout.properties().get(i);
      Optional<WireDefault> declared = property.annotation(WireDefault.class);
      try {
        if (field.shape instanceof OptionalShape optional) {
          if (declared.isPresent()) {
            throw new Misfit("an Optional takes none, since a missing one is empty");
          }
          whenMissing[i] = optional.ofNull();
        } else if (declared.isPresent()) {
          whenMissing[i] = new Default(declared.get().value(), field.shape);
        } else if (layout.maker().hasDefault(i)) {
          whenMissing[i] = Maker.DEFAULT;
        } else if (layout.maker().isNullable(i)) {
          whenMissing[i] = null;
        } else if (property.annotation(OmitDefault.class).isPresent()) {
          throw new Misfit("there is none for @OmitDefault to leave out");
        }
      } catch (IOException | RuntimeException e) {
        throw Misfit.at("@WireDefault of " + field.place, e);
      }
    }
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    if (value.getClass() != type.raw()) {
      throw new Misfit(
          "%s was declared, but it was given %s; seal the class, and make it abstract"
              .formatted(type, value.getClass().getName()));
    }
    out.writeStartObject();
    for (int i = 0; i < fields.length; i++) {
      Field field = fields[i];
      try {
        Object content = (Object) field.getter.invokeExact(value);
        if (field.shape instanceof OptionalShape optional && optional.isEmpty(content)) {
          continue;
        }
        if (!field.omitsDefault || !isDefault(value, i, content)) {
          out.writeFieldName(field.name);
          field.shape.writeNullable(content, out, budget);
        } else {
          var unused = Json.write(field.shape, content, budget); // What is left out is checked too.
        }
      } catch (Throwable e) {
        throw Misfit.at(field.place, e);
      }
    }
    out.writeEndObject();
  }

  /** Compares what would be stored, since not every class has an {@code equals}. */
  private boolean isDefault(Object owner, int position, @Nullable Object content) throws Throwable {
    Object missing = whenMissing[position];
    Shape shape = fields[position].shape;
    if (missing == Maker.DEFAULT) {
      missing = kotlinDefault(owner, position);
    }
    if (missing == MISSING) {
      return false;
    }
    String stored =
        missing instanceof Default declared
            ? declared.asStored()
            : Json.write(shape, missing, Budget.unlimited());
    return stored.equals(Json.write(shape, content, Budget.unlimited()));
  }

  /** It is code, which may use the other parameters; only a trial shows its value. */
  private @Nullable Object kotlinDefault(Object owner, int position) throws Throwable {
    @Nullable Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = i == position ? Maker.DEFAULT : (Object) fields[i].getter.invokeExact(owner);
    }
    try {
      return (Object) fields[position].getter.invokeExact(layout.maker().make(values));
    } catch (RuntimeException refusedBesideTheOthers) {
      return MISSING;
    }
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
      return layout.maker().make(values);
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
      if (values[i] instanceof Default declared) {
        values[i] = declared.get();
      } else if (values[i] == MISSING) {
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

  @Override
  String kind() {
    return "record";
  }

  @Override
  List<Part> parts() throws IOException {
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      Field field = fields[i];
      boolean optional = field.shape instanceof OptionalShape;
      String missing;
      if (whenMissing[i] instanceof Default declared) {
        missing = declared.asStored();
      } else if (whenMissing[i] == Maker.DEFAULT) {
        missing = "its Kotlin default";
      } else {
        missing = whenMissing[i] == MISSING ? "" : "null";
      }
      parts.add(
          new Part(
              "." + field.name.getValue(), field.shape, missing, optional || field.omitsDefault));
    }
    return parts;
  }
}
