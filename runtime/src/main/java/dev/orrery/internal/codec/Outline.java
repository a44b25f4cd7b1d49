package dev.orrery.internal.codec;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How a type is stored, with nothing of its classes, so that one release's can be kept and compared
 * with the next.
 *
 * @param missing what a field is read as when it is not there, or nothing if that fails
 * @param omitted whether a field is left out while it has that value
 * @param parts by {@code .field}, {@code |variant}, {@code |constant}, <code>{key}</code> or {@code
 *     []}
 */
public record Outline(String kind, String missing, boolean omitted, Map<String, Outline> parts) {
  private static final String KIND = "is";
  private static final String MISSING = "default";
  private static final String OMITTED = "omitted";

  /** Along each, a kind reads all that those before it wrote. */
  private static final List<List<String>> WIDENINGS =
      List.of(
          List.of("byte", "short", "int", "long", "Long"),
          List.of("byte", "short", "int", "Integer", "Long"),
          List.of("byte", "short", "Short", "Integer", "Long"),
          List.of("byte", "Byte", "Short", "Integer", "Long"),
          List.of("boolean", "Boolean"),
          List.of("char", "Character"),
          List.of("float", "Float"),
          List.of("double", "Double"),
          List.of("set", "list"));

  public static Outline of(JsonType<?> type) throws CodecException {
    try {
      return of(new Shape.Part("", type.shape()), new ArrayDeque<>());
    } catch (IOException e) {
      throw new CodecException(Misfit.describe(e), e);
    }
  }

  private static Outline of(Shape.Part part, Deque<Shape> owners) throws IOException {
    Shape shape =
        part.shape() instanceof OptionalShape optional ? optional.content() : part.shape();
    Map<String, Outline> parts = new TreeMap<>();
    String kind;
    if (shape == null) {
      kind = "constant";
    } else if (owners.contains(shape)) {
      kind = "as " + (1 + List.copyOf(owners).indexOf(shape)) + " above";
    } else {
      kind = shape.kind();
      owners.push(shape);
      for (Shape.Part inner : shape.parts()) {
        parts.put(inner.step(), of(inner, owners));
      }
      owners.pop();
    }
    return new Outline(kind, part.missing(), part.omitted(), parts);
  }

  /** Text, or a map of such values. */
  public Object toPlain() {
    if (missing.isEmpty() && parts.isEmpty()) {
      return kind;
    }
    Map<String, Object> plain = new TreeMap<>(Map.of(KIND, kind));
    if (!missing.isEmpty()) {
      plain.put(MISSING, missing);
    }
    if (omitted) {
      plain.put(OMITTED, true);
    }
    parts.forEach((step, part) -> plain.put(step, part.toPlain()));
    return plain;
  }

  /** Reads what {@link #toPlain} gave. */
  public static Outline fromPlain(Object plain) {
    if (!(plain instanceof Map<?, ?> map)) {
      return new Outline(String.valueOf(plain), "", false, Map.of());
    }
    Map<String, Outline> parts = new TreeMap<>();
    map.forEach((step, part) -> parts.put(step.toString(), fromPlain(part)));
    parts.keySet().removeAll(List.of(KIND, MISSING, OMITTED));
    String missing = map.containsKey(MISSING) ? String.valueOf(map.get(MISSING)) : "";
    return new Outline(String.valueOf(map.get(KIND)), missing, map.containsKey(OMITTED), parts);
  }

  /**
   * Each change since the old outline that leaves its data unreadable or with another meaning, or
   * that its release could not read however it were used.
   *
   * @param otherwise how to make a change that cannot be made in place
   */
  public List<String> breaksSince(Outline old, String path, String otherwise) {
    List<String> breaks = new ArrayList<>();
    if (!reads(old.kind)) {
      breaks.add(
          "%s was %s and is %s, so what is stored cannot be read. Undo that, or %s"
              .formatted(path, old.kind, kind, otherwise));
      return breaks;
    }
    if (!old.missing.isEmpty() && !missing.equals(old.missing)) {
      breaks.add(
          "%s had the default %s, which stored data may rely on. Keep it, or %s"
              .formatted(path, old.missing, otherwise));
    } else if (omitted && old.missing.isEmpty() && !missing.equals("null")) {
      breaks.add(
          path
              + " is left out, but older nodes have no default for it. Release its @WireDefault first, and @OmitDefault later");
    }
    old.parts.forEach(
        (step, was) -> {
          Outline part = parts.get(step);
          if (part != null) {
            breaks.addAll(part.breaksSince(was, path + step, otherwise));
          } else {
            breaks.add(
                "%s%s is gone, so what is stored with it cannot be read. If it was renamed, keep its name in @WireName; else keep it, or %s"
                    .formatted(path, step, otherwise));
          }
        });
    parts.forEach(
        (step, part) -> {
          if (step.startsWith(".") && !old.parts.containsKey(step) && !part.omitted) {
            breaks.add(path + step + part.whyNotNew());
          }
        });
    return breaks;
  }

  private String whyNotNew() {
    return missing.isEmpty()
        ? " is new, and what is stored lacks it. Make it Optional, or give it @WireDefault and @OmitDefault"
        : " is new and always written, so older nodes could read nothing that this release stores. Add @OmitDefault, and keep to the default until they are gone";
  }

  private boolean reads(String written) {
    return kind.equals(written)
        || WIDENINGS.stream()
            .anyMatch(each -> each.contains(written) && each.indexOf(written) < each.indexOf(kind));
  }
}
