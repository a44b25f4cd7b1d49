package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import dev.orrery.WireName;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.CodecTable;
import dev.orrery.internal.codec.JsonType;
import dev.orrery.internal.codec.Sealed;
import dev.orrery.internal.journal.EventRow;
import dev.orrery.internal.journal.Payload;
import dev.orrery.internal.journal.StreamId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** One type's events, current and old, by their stable names. Immutable once returned. */
final class EventFormat<E> {
  private record Form<T, E>(
      String name, Class<T> type, JsonType<T> json, Function<? super T, ? extends E> toEvent) {
    Payload write(Object event, CodecTable codecs) throws CodecException {
      return new Payload(name, json.with(codecs).write(type.cast(event)));
    }

    E read(String text, CodecTable codecs) throws CodecException {
      return requireNonNull(
          toEvent.apply(json.with(codecs).read(text)), "the upcast returned null");
    }
  }

  private final Map<Class<?>, Form<?, E>> current;
  private final Map<String, Form<?, E>> byName;
  private final CodecTable codecs;

  private EventFormat(
      Map<Class<?>, Form<?, E>> current, Map<String, Form<?, E>> byName, CodecTable codecs) {
    this.current = current;
    this.byName = byName;
    this.codecs = codecs;
  }

  static <E> EventFormat<E> of(Class<E> events) {
    EventFormat<E> format =
        new EventFormat<>(new LinkedHashMap<>(), new LinkedHashMap<>(), new CodecTable());
    format.addVariants(events, events);
    return format;
  }

  static <T> JsonType<T> jsonOf(Class<T> type) {
    try {
      return JsonType.ofState(type);
    } catch (CodecException e) {
      throw refusal(type, e);
    }
  }

  private static IllegalArgumentException refusal(Class<?> type, CodecException e) {
    return new IllegalArgumentException(type.getName() + " cannot be stored: " + e.getMessage(), e);
  }

  /** The same events, with a journal's codecs. */
  EventFormat<E> with(CodecTable table) {
    return new EventFormat<>(current, byName, table);
  }

  /** Every event that can be read, by its stored name. */
  Map<String, JsonType<?>> formats() {
    Map<String, JsonType<?>> formats = new LinkedHashMap<>();
    byName.forEach((name, form) -> formats.put(name, form.json.with(codecs)));
    return formats;
  }

  <O> EventFormat<E> upcast(Class<O> old, Function<? super O, ? extends E> toCurrent) {
    EventFormat<E> wider = new EventFormat<>(current, new LinkedHashMap<>(byName), codecs);
    wider.add(old, requireNonNull(toCurrent));
    return wider;
  }

  private void addVariants(Class<?> type, Class<E> events) {
    if (Sealed.is(type)) {
      for (Class<?> variant : Sealed.subtypes(type)) {
        addVariants(variant, events);
      }
    } else if (!current.containsKey(type)) {
      current.put(type, add(type, events::cast));
    }
  }

  private <T> Form<T, E> add(Class<T> type, Function<? super T, ? extends E> toEvent) {
    JsonType<T> json;
    try {
      json = JsonType.ofEvent(type);
    } catch (CodecException e) {
      throw refusal(type, e);
    }
    WireName declared = type.getAnnotation(WireName.class);
    String name = declared == null ? type.getSimpleName() : declared.value();
    StreamId.storable("The name of " + type.getName(), name, StreamId.MAX_NAME_BYTES);
    Form<T, E> form = new Form<>(name, type, json, toEvent);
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
    Form<?, E> form = formOf(event);
    try {
      Payload payload = form.write(event, codecs);
      return new Encoded<>(payload, form.read(payload.json(), codecs));
    } catch (CodecException e) {
      throw new IllegalArgumentException(
          "The event " + form.name + " cannot be stored: " + e.getMessage(), e);
    }
  }

  private Form<?, E> formOf(E event) {
    Form<?, E> exact = current.get(event.getClass());
    if (exact != null) {
      return exact;
    }
    return current.values().stream() // An enum constant with a body, or a codec's type.
        .filter(form -> form.type.isInstance(event))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("Not one of this type's events"));
  }

  E decode(EventRow row) {
    Form<?, E> form = byName.get(row.payload().name());
    String why = "no event has that name; restore it with @WireName or DurableType.upcast";
    Exception cause = null;
    if (form != null) {
      try {
        return form.read(row.payload().json(), codecs);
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
