package dev.orrery.internal.codec;

import dev.orrery.Handle;
import dev.orrery.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One walk over a type and all that it reaches, which gives its shape or refuses it. */
final class Shapes {
  /** Ends the walk over a generic record whose field wraps its own variable, again and again. */
  private static final int MAX_TYPE_DEPTH = 12;

  /** Gives the wire type of a reply's answer, which this walk has checked. */
  interface Answers {
    WireType<Object> of(Declared answer);
  }

  private final Map<Class<?>, BytesShape> custom;
  private final @Nullable References references;
  private final Answers answers;
  private final Map<Declared, Shape> found = new HashMap<>();
  private final List<RecordShape> records = new ArrayList<>();

  Shapes(Map<Class<?>, BytesShape> custom, @Nullable References references, Answers answers) {
    this.custom = custom;
    this.references = references;
    this.answers = answers;
  }

  /** The type that a protocol is encoded as: the widest with a custom codec, or else itself. */
  Declared encodedAs(Declared protocol) {
    Declared widest = protocol;
    for (Class<?> type : custom.keySet()) {
      if (type.isAssignableFrom(widest.raw())) {
        widest = Declared.of(type);
      }
    }
    return widest;
  }

  /** The finished shape of a whole message. */
  Shape ofMessage(Declared type) throws Misfit {
    Shape shape = of(type);
    for (RecordShape record : records.reversed()) {
      record.findDefaults();
    }
    return shape;
  }

  /** The shape of a part, which may be unfinished until the walk ends. */
  Shape of(Declared type) throws Misfit {
    Shape shape = found.get(type);
    if (shape == null) {
      shape = find(type);
      found.put(type, shape);
    }
    return shape;
  }

  boolean hasVariants(Class<?> type) {
    return type.isInterface() && type.isSealed() && !custom.containsKey(type);
  }

  private Shape find(Declared type) throws Misfit {
    Class<?> raw = type.raw();
    if (!type.unknown().isEmpty()) {
      throw new Misfit(
          "the type variable or wildcard " + type + " does not say what to decode; declare a type");
    }
    if (type.depth() > MAX_TYPE_DEPTH) {
      throw new Misfit("its type arguments nest deeper than " + MAX_TYPE_DEPTH);
    }
    Shape shape = custom.get(raw);
    if (shape != null) {
      return shape;
    } else if (raw == byte[].class) {
      return BytesShape.plain();
    } else if (raw == Handle.class) {
      return handle(type.argument(0));
    } else if (raw == Reply.class) {
      return reply(type.argument(0));
    } else if (raw.isEnum()) {
      return new EnumShape(raw);
    } else if (raw.isRecord()) {
      return record(type);
    } else if (hasVariants(raw)) {
      SealedShape sealed = new SealedShape(type);
      found.put(type, sealed);
      sealed.findVariants(type, this);
      return sealed;
    }
    shape = ScalarShape.of(type);
    shape = shape != null ? shape : TextShape.of(type);
    shape = shape != null ? shape : OptionalShape.of(type, this);
    shape = shape != null ? shape : ContainerShape.of(type, this);
    if (shape == null) {
      throw new Misfit(type + " " + whyNot(raw));
    }
    return shape;
  }

  private Shape record(Declared type) throws Misfit {
    RecordShape record;
    try {
      record = new RecordShape(type);
    } catch (ReflectiveOperationException e) {
      throw Misfit.at(type.toString(), e);
    }
    found.put(type, record);
    records.add(record);
    record.findFields(this);
    return record;
  }

  private Shape handle(Declared protocol) throws Misfit {
    References node = references();
    if (!protocol.unknown().equals("?")) { // Nothing can be sent to a Handle<?>.
      of(encodedAs(protocol.unknown().isEmpty() ? Declared.of(protocol.raw()) : protocol));
    }
    return new BytesShape(
        handle -> node.writeHandle((Handle<?>) handle),
        bytes -> node.readHandle(bytes, protocol.raw()));
  }

  @SuppressWarnings("unchecked") // The field declares that the reply takes this answer.
  private Shape reply(Declared answer) throws Misfit {
    References node = references();
    of(encodedAs(answer));
    WireType<Object> wire = answers.of(answer);
    return new BytesShape(
        reply -> node.writeReply((Reply<Object>) reply, wire),
        bytes -> node.readReply(bytes, wire));
  }

  private References references() throws Misfit {
    if (references == null) {
      throw new Misfit("a handle or reply cannot be stored; store a name or an id");
    }
    return references;
  }

  /** The classes whose encoding the walk has settled. */
  Set<Class<?>> reached() {
    Set<Class<?>> classes = new HashSet<>();
    found.keySet().forEach(type -> classes.add(type.raw()));
    return classes;
  }

  private static String whyNot(Class<?> type) {
    if (type == Void.class) {
      return "has no value; answer with an empty record";
    } else if (Handle.class.isAssignableFrom(type)) {
      return "must be declared as a Handle";
    } else if (Iterable.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      return "is not a known collection; declare a List, Set or Map";
    } else if (type == Object.class) {
      return "does not say what to decode; declare a record or a sealed interface";
    } else if (type.isInterface()) {
      return "is an open interface; seal it, or give it a codec with Node.codec";
    }
    return "is not a record; make it one, or give it a codec with Node.codec";
  }
}
