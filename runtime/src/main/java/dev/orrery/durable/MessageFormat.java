package dev.orrery.durable;

import dev.orrery.WireName;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.CodecTable;
import dev.orrery.internal.codec.JsonType;
import dev.orrery.internal.codec.Sealed;
import dev.orrery.internal.journal.Payload;
import dev.orrery.internal.journal.StreamId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * One protocol's messages as they are stored, each under its simple name or its {@link WireName}.
 * Most protocols have variants that cannot be stored, so each is checked only when it is used.
 * Thread-safe.
 */
final class MessageFormat<M> {
  private record Form<T>(String name, Class<T> type, JsonType<T> json) {
    Payload write(Object message, CodecTable codecs) throws CodecException {
      return new Payload(name, json.with(codecs).write(type.cast(message)));
    }
  }

  private final Class<M> protocol;
  private final List<Class<?>> variants;
  private final Map<String, Form<?>> byName = new ConcurrentHashMap<>();
  private final Map<Class<?>, Form<?>> byClass = new ConcurrentHashMap<>();

  MessageFormat(Class<M> protocol) {
    this.protocol = protocol;
    variants = variantsOf(protocol).distinct().toList();
  }

  private static Stream<Class<?>> variantsOf(Class<?> type) {
    return Sealed.is(type)
        ? Sealed.subtypes(type).stream().flatMap(MessageFormat::variantsOf)
        : Stream.of(type);
  }

  /** Reads its own output, so that nothing is sent that could not be received. */
  Payload encode(M message, CodecTable codecs) {
    try {
      Form<?> form = byClass.computeIfAbsent(message.getClass(), this::formOf);
      Payload payload = form.write(message, codecs);
      var unused = form.json.with(codecs).read(payload.json());
      return payload;
    } catch (CodecException e) {
      throw refusal(message.getClass(), e);
    }
  }

  M decode(Payload payload, CodecTable codecs) throws CodecException {
    Form<?> form = byName.computeIfAbsent(payload.name(), this::find);
    return protocol.cast(form.json.with(codecs).read(payload.json()));
  }

  private Form<?> formOf(Class<?> actual) {
    Class<?> variant =
        variants.stream()
            .filter(type -> type.isAssignableFrom(actual))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(actual + " is no " + protocol));
    return byName.computeIfAbsent(nameOf(variant), this::find);
  }

  private Form<?> find(String name) {
    List<Class<?>> named = variants.stream().filter(type -> nameOf(type).equals(name)).toList();
    if (named.size() != 1) {
      throw new IllegalArgumentException(
          "%s has %d messages that are stored as '%s'; each needs a name of its own, see @WireName"
              .formatted(protocol.getName(), named.size(), name));
    }
    StreamId.storable("The name of " + named.getFirst(), name, StreamId.MAX_NAME_BYTES);
    return form(name, named.getFirst());
  }

  private static <T> Form<T> form(String name, Class<T> type) {
    try {
      return new Form<>(name, type, JsonType.ofEvent(type));
    } catch (CodecException e) {
      throw refusal(type, e);
    }
  }

  private static String nameOf(Class<?> type) {
    WireName declared = type.getAnnotation(WireName.class);
    return declared == null ? type.getSimpleName() : declared.value();
  }

  private static IllegalArgumentException refusal(Class<?> type, CodecException e) {
    return new IllegalArgumentException(
        type.getName() + " cannot be a durable message: " + e.getMessage(), e);
  }
}
