package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A sealed type is a list of two: the name of the variant, and the variant. */
final class SealedShape extends Shape {
  record Variant(Class<?> type, String name, Shape shape) {}

  private final Declared type;
  private final Map<String, Variant> byName = new HashMap<>();
  private final Map<Class<?>, Variant> byClass = new HashMap<>();

  /** Unusable until {@link #findVariants}, which may come upon this same shape. */
  SealedShape(Declared type) {
    this.type = type;
  }

  void findVariants(Declared sealed, Shapes shapes) throws Misfit {
    for (Class<?> subtype : Sealed.subtypes(sealed.raw())) {
      Declared declared = sealed.variant(subtype);
      if (shapes.hasVariants(declared)) {
        findVariants(declared, shapes);
        continue;
      }
      Shape shape = shapes.of(declared);
      Variant variant = new Variant(subtype, Names.whole(Names.of(subtype, shape)), shape);
      byClass.put(subtype, variant);
      Variant other = byName.put(variant.name, variant);
      if (other != null && other.type != subtype) {
        throw new Misfit(
            "%s and %s are both named %s; give one a @WireName"
                .formatted(other.type.getName(), subtype.getName(), variant.name));
      }
    }
  }

  Collection<Variant> variants() {
    return byName.values();
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    Variant variant = variantOf(value);
    out.writeStartArray(null, 2);
    out.writeString(variant.name);
    variant.shape.write(value, out, budget);
    out.writeEndArray();
  }

  @Override
  Object read(JsonParser in, Budget budget) throws IOException {
    expect(in, JsonToken.START_ARRAY);
    in.nextToken();
    String name = ScalarShape.text(in);
    Variant variant = byName.get(name);
    if (variant == null) {
      throw new Misfit(Names.quote(name) + " is not a variant of " + type);
    }
    in.nextToken();
    Object value = variant.shape.read(in, budget);
    expectNext(in, JsonToken.END_ARRAY);
    return value;
  }

  @Override
  String kind() {
    return "sealed";
  }

  @Override
  List<Part> parts() {
    return variants().stream().map(each -> new Part("|" + each.name, each.shape)).toList();
  }

  private Variant variantOf(Object value) throws Misfit {
    Variant exact = byClass.get(value.getClass());
    if (exact != null) {
      return exact;
    }
    for (Variant variant : variants()) { // An enum constant with a body, or a custom codec's type.
      if (variant.type.isInstance(value)) {
        return variant;
      }
    }
    throw new Misfit(value.getClass().getName() + " is not a variant of " + type);
  }
}
