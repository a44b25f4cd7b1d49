package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An enum, by the names of its constants. */
final class EnumShape extends Shape {
  private final Class<?> type;
  private final Map<String, Object> constants = new HashMap<>();
  private final Map<Object, String> names = new HashMap<>();

  EnumShape(Class<?> type) throws Misfit {
    this.type = type;
    Map<String, String> renamed = new HashMap<>();
    for (Field field : type.getFields()) {
      renamed.put(field.getName(), Names.of(field, field.getName()));
    }
    for (Object constant : type.getEnumConstants()) {
      String own = ((Enum<?>) constant).name();
      String name = Names.whole(renamed.getOrDefault(own, own));
      names.put(constant, name);
      if (constants.put(name, constant) != null) {
        throw new Misfit("two constants of " + Names.inSource(type) + " are named " + name);
      }
    }
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    out.writeString(names.get(type.cast(value)));
  }

  @Override
  Object read(JsonParser in, Budget budget) throws IOException {
    String name = ScalarShape.text(in);
    Object constant = constants.get(name);
    if (constant == null) {
      throw new Misfit(Names.quote(name) + " is not a constant of " + Names.inSource(type));
    }
    return constant;
  }

  @Override
  boolean isText() {
    return true;
  }

  @Override
  String kind() {
    return "enum";
  }

  @Override
  List<Part> parts() {
    return constants.keySet().stream().map(name -> new Part("|" + name, null)).toList();
  }
}
