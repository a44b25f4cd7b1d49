package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import dev.orrery.WireName;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.JsonType;
import dev.orrery.internal.journal.EventRow;
import dev.orrery.internal.journal.Payload;
import dev.orrery.internal.journal.StreamId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** One type's events, current and old, by their stable names. Immutable once returned. */
final class EventFormat<E> {
  private record Form<T, E>(
      String name, Class<T> type, JsonType<T> json, Function<? super T, ? extends E> toEvent) {
    Payload write(Object event) throws CodecException {
      return new Payload(name, json.write(type.cast(event)));
    }

    E read(String text) throws CodecException {
      return requireNonNull(toEvent.apply(json.read(text)), "the upcast returned null");
    }
  }

  private final Map<Class<?>, Form<?, E>> current = new HashMap<>();
  private final Map<String, Form<?, E>> byName = new HashMap<>();

  private EventFormat() {}

  static <E> EventFormat<E> of(Class<E> events) {
    EventFormat<E> format = new EventFormat<>();
    format.addVariants(events, events);
    return format;
  }

  static <T> JsonType<T> jsonOf(Class<T> type) {
    try {
      return new JsonType<>(type);
    } catch (CodecException e) {
      throw new IllegalArgumentException(
          type.getName() + " cannot be stored: " + e.getMessage(), e);
    }
  }

  <O> EventFormat<E> upcast(Class<O> old, Function<? super O, ? extends E> toCurrent) {
    EventFormat<E> wider = new EventFormat<>();
    wider.current.putAll(current);
    wider.byName.putAll(byName);
    wider.add(old, requireNonNull(toCurrent));
    return wider;
  }

  private void addVariants(Class<?> type, Class<E> events) {
    if (type.isInterface() && type.isSealed()) {
      for (Class<?> variant : type.getPermittedSubclasses()) {
        addVariants(variant, events);
      }
    } else if (!current.containsKey(type)) {
      current.put(type, add(type, events::cast));
    }
  }

  private <T> Form<T, E> add(Class<T> type, Function<? super T, ? extends E> toEvent) {
    if (!type.isRecord() && !type.isEnum()) {
      throw new IllegalArgumentException(
          type.getName() + " cannot be stored: events are records, enums or sealed interfaces");
    }
    WireName declared = type.getAnnotation(WireName.class);
    String name = declared == null ? type.getSimpleName() : declared.value();
    StreamId.storable("The name of " + type.getName(), name, StreamId.MAX_NAME_BYTES);
    Form<T, E> form = new Form<>(name, type, jsonOf(type), toEvent);
    Form<?, E> other = byName.put(name, form);
    if (other != null) {
      throw new IllegalArgumentException(
          "%s and %s are both stored as '%s'; give the newer one another @WireName"
              .formatted(other.type.getName(), type.getName(), name));
    }
    return form;
  }

  /** An event's payload, and the event as every recovery will see it. */
  record Encoded<E>(Payload payload, E readBack) {}

  /** Reads its own output, so that nothing is stored that could not be recovered. */
  Encoded<E> encode(E event) {
    Class<?> type = event instanceof Enum<?> value ? value.getDeclaringClass() : event.getClass();
    Form<?, E> form = requireNonNull(current.get(type), "not one of this type's events");
    try {
      Payload payload = form.write(event);
      return new Encoded<>(payload, form.read(payload.json()));
    } catch (CodecException e) {
      throw new IllegalArgumentException(
          "The event " + form.name + " cannot be stored: " + e.getMessage(), e);
    }
  }

  E decode(EventRow row) {
    Form<?, E> form = byName.get(row.payload().name());
    String why = "no event has that name; restore it with @WireName or DurableType.upcast";
    Exception cause = null;
    if (form != null) {
      try {
        return form.read(row.payload().json());
      } catch (CodecException | RuntimeException e) {
        why = e instanceof CodecException ? e.getMessage() : e.toString();
        cause = e;
      }
    }
    throw new JournalException.Unreadable(
        row.stream(),
        row.sequence(),
        "cannot be read as '" + row.payload().name() + "': " + why,
        cause);
  }
}
