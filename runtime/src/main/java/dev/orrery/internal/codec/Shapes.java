package dev.orrery.internal.codec;

import dev.orrery.Handle;
import dev.orrery.Reply;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One walk over a type and all that it reaches, which gives its shape or refuses it. */
final class Shapes {
  /** Ends the walk over a generic record whose field wraps its own variable, again and again. */
  private static final int MAX_TYPE_DEPTH = 12;

  /** What the shapes are for. */
  sealed interface Purpose {}

  /**
   * The function gives the wire type of a reply's answer or a stream's item, which this walk has
   * checked.
   */
  record Travel(References references, Function<Declared, WireType<Object>> answers)
      implements Purpose {}

  enum Storage implements Purpose {
    EVENT,
    STATE
  }

  private final CodecTable codecs;
  private final Purpose purpose;
  private final Map<Declared, Shape> found = new HashMap<>();
  private final List<RecordShape> records = new ArrayList<>();
  private final Set<Class<?>> openToCodecs = new HashSet<>();

  Shapes(CodecTable codecs, Purpose purpose) {
    this.codecs = codecs;
    this.purpose = purpose;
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

  boolean hasVariants(Declared type) throws Misfit {
    return Sealed.is(type.raw()) && codecOf(type) == null;
  }

  boolean isForStorage() {
    return purpose instanceof Storage;
  }

  boolean isForState() {
    return purpose == Storage.STATE;
  }

  /** The classes for which a codec that came later would have changed this walk. */
  Set<Class<?>> openToCodecs() {
    return openToCodecs;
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
    if (raw == Handle.class) {
      return handle(type.argument(0));
    } else if (raw == Reply.class) {
      return reply(type.argument(0));
    }
    Shape shape = codecOf(type);
    if (shape != null) {
      return shape;
    } else if (raw == Flow.Publisher.class) {
      return stream(type.argument(0));
    } else if (raw == byte[].class) {
      return BytesShape.plain();
    } else if (raw.isEnum()) {
      return new EnumShape(raw);
    } else if (Sealed.is(raw) && !isValue(raw)) {
      SealedShape sealed = new SealedShape(type);
      found.put(type, sealed);
      sealed.findVariants(type, this);
      return sealed;
    }
    shape = ScalarShape.of(type);
    shape = shape != null ? shape : TextShape.of(type);
    shape = shape != null ? shape : OptionalShape.of(type, this);
    shape = shape != null ? shape : ContainerShape.of(type, this);
    return shape != null ? shape : record(type);
  }

  /** Some of the JDK's values are sealed classes. */
  private static boolean isValue(Class<?> type) {
    return Layout.isJdk(type) && !type.isInterface();
  }

  private @Nullable Shape codecOf(Declared type) throws Misfit {
    Class<?> raw = type.raw();
    // Release 0.1.0 stored these as JSON whatever codecs a node had, and its data must stay
    // readable.
    boolean prefersJson =
        isForStorage()
            && (raw.isRecord()
                || raw.isEnum()
                || raw.isArray()
                || Layout.isJdk(raw)
                || (raw.isInterface() && raw.isSealed()));
    if (!prefersJson) {
      openToCodecs.add(raw);
    }
    Shape codec = codecs.find(raw);
    return codec != null && prefersJson && needsNoCodec(type) ? null : codec;
  }

  private boolean needsNoCodec(Declared type) {
    try {
      var unused = new Shapes(new CodecTable(), purpose).ofMessage(type);
      return true;
    } catch (Misfit e) {
      return false;
    }
  }

  private Shape record(Declared type) throws Misfit {
    requireClassOfItsOwn(type);
    RecordShape record = new RecordShape(type);
    found.put(type, record);
    records.add(record);
    record.findFields(this);
    return record;
  }

  private Shape handle(Declared protocol) throws Misfit {
    References node = travel().references;
    if (!protocol.unknown().equals("?")) { // Nothing can be sent to a Handle<?>.
      of(codecs.encodedAs(protocol.unknown().isEmpty() ? Declared.of(protocol.raw()) : protocol));
    }
    return new BytesShape(
        "handle",
        handle -> node.writeHandle((Handle<?>) handle),
        bytes -> node.readHandle(bytes, protocol.raw()));
  }

  @SuppressWarnings("unchecked") // The field declares that the reply takes this answer.
  private Shape reply(Declared answer) throws Misfit {
    References node = travel().references;
    if (answer.raw() != Void.class) {
      of(codecs.encodedAs(answer));
    }
    WireType<Object> wire = travel().answers.apply(answer);
    return new BytesShape(
        "reply",
        reply -> node.writeReply((Reply<Object>) reply, wire),
        bytes -> node.readReply(bytes, wire));
  }

  @SuppressWarnings("unchecked") // The field declares that the stream has these items.
  private Shape stream(Declared item) throws Misfit {
    if (!(purpose instanceof Travel travel)) {
      throw new Misfit("a stream cannot be stored; store its items");
    }
    of(codecs.encodedAs(item));
    WireType<Object> wire = travel.answers.apply(item);
    return new BytesShape(
        "stream",
        stream -> travel.references.writeStream((Flow.Publisher<Object>) stream, wire),
        bytes -> travel.references.readStream(bytes, wire));
  }

  private Travel travel() throws Misfit {
    if (purpose instanceof Travel travel) {
      return travel;
    }
    throw new Misfit("a handle or reply cannot be stored; store a name or an id");
  }

  private static void requireClassOfItsOwn(Declared type) throws Misfit {
    Class<?> raw = type.raw();
    String codec = ", or give it a codec with Node.codec";
    if (raw.isRecord()) {
      return;
    } else if (raw == Void.class || raw == void.class) {
      throw new Misfit(type + " has no value; only a Reply may declare it");
    } else if (Handle.class.isAssignableFrom(raw)) {
      throw new Misfit(type + " must be declared as a Handle");
    } else if (Flow.Publisher.class.isAssignableFrom(raw)) {
      throw new Misfit(type + " must be declared as a Flow.Publisher");
    } else if (raw == Object.class) {
      throw new Misfit(
          type + " does not say what to decode; declare a record or a sealed interface");
    } else if ((Iterable.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw))
        && (Layout.isJdk(raw) || Modifier.isAbstract(raw.getModifiers()))) {
      throw Misfit.needsCodec(
          type + " is not a known collection; declare a List, Set or Map" + codec);
    } else if (raw.isInterface()) {
      throw Misfit.needsCodec(type + " is an open interface; seal it" + codec);
    } else if (Layout.isJdk(raw)) {
      throw Misfit.needsCodec(type + " is not a known value of the JDK; use one that is" + codec);
    } else if (Modifier.isAbstract(raw.getModifiers())) {
      throw Misfit.needsCodec(type + " is an open abstract class; seal it" + codec);
    } else if (raw.getEnclosingClass() != null && !Modifier.isStatic(raw.getModifiers())) {
      throw Misfit.needsCodec(type + " is an inner class; make it a static one" + codec);
    }
  }
}
