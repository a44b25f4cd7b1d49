package dev.orrery.cluster.internal.simulation;

import static java.util.stream.Collectors.joining;

import dev.orrery.DeadLetter;
import dev.orrery.Reply;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.registry.Resident;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints values for a trace, the same in every JVM: with no hash order and no identity hash. */
final class Words {
  private static final int LONGEST = 300;
  private static final int DEEPEST = 6;
  private static final Pattern IDENTITY =
      Pattern.compile("(?<=[\\w;])(/0x\\p{XDigit}+)?@\\p{XDigit}{1,8}(?![\\w.])");

  private Words() {}

  static String of(Object value) {
    String text =
        switch (value) {
          case Resident<?> service -> service.label();
          case Job job -> job.label();
          case Address address -> address.toString();
          case DeadLetter letter ->
              letter.message().map(message -> of(message) + ": ").orElse("") + letter;
          default -> of(value, 0);
        };
    text = text.replace('\n', ' ');
    return text.length() <= LONGEST ? text : text.substring(0, LONGEST) + "...";
  }

  /** A heading and its lines, indented. */
  static String section(String heading, List<?> lines) {
    return "\n"
        + heading
        + ":"
        + (lines.isEmpty() ? " none" : "")
        + lines.stream().map(line -> "\n  " + line).collect(joining());
  }

  private static String of(@Nullable Object value, int depth) {
    if (value == null || depth > DEEPEST) {
      return value == null ? "null" : "...";
    }
    return switch (value) {
      case String text -> text;
      case Reply<?> reply -> "reply";
      case Optional<?> optional -> list(optional.stream(), depth).collect(joining(", ", "[", "]"));
      case Set<?> set -> list(set.stream(), depth).sorted().collect(joining(", ", "[", "]"));
      case Collection<?> all -> list(all.stream(), depth).collect(joining(", ", "[", "]"));
      case Map<?, ?> map -> of(map.entrySet(), depth);
      case Map.Entry<?, ?> entry -> of(entry.getKey(), depth) + "=" + of(entry.getValue(), depth);
      case Record fields ->
          Arrays.stream(fields.getClass().getRecordComponents())
              .map(field -> field.getName() + "=" + of(read(field, fields), depth + 1))
              .collect(joining(", ", fields.getClass().getSimpleName() + "[", "]"));
      default -> plain(value);
    };
  }

  private static Stream<String> list(Stream<?> items, int depth) {
    return items.map(item -> of(item, depth + 1));
  }

  private static String plain(Object value) {
    Class<?> type = value.getClass();
    if (type.isArray()) {
      return type.componentType().getSimpleName() + "[" + Array.getLength(value) + "]";
    }
    if (type.isHidden()) {
      return "a lambda of " + type.getNestHost().getSimpleName();
    }
    try {
      return IDENTITY.matcher(String.valueOf(value)).replaceAll("");
    } catch (RuntimeException e) {
      return type.getSimpleName();
    }
  }

  private static @Nullable Object read(RecordComponent field, Record from) {
    try {
      var accessor = field.getAccessor();
      accessor.trySetAccessible();
      return accessor.invoke(from);
    } catch (ReflectiveOperationException e) {
      return "?";
    }
  }
}
