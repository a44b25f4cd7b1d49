package dev.orrery.durable;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValueFactory;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.CodecTable;
import dev.orrery.internal.codec.JsonType;
import dev.orrery.internal.codec.Outline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Guards a durable type's events and states against changes that its stored data cannot bear. */
public final class StoredTypes {
  private static final String NAME = "name";
  private static final String EVENT = "event ";
  private static final String STATE = "state ";
  private static final String IN_TWO_RELEASES =
      "First release an upcastSnapshot that reads the new version; then raise snapshotVersion, and"
          + " keep the old class for upcastSnapshot";
  private static final String HEADER =
      "# How a durable type is stored. StoredTypes.check writes this file; keep it in version control.\n";

  private StoredTypes() {}

  /**
   * For a test. Compares the type with the file, and then writes the type there, so the first call
   * only makes the file.
   *
   * @throws AssertionError with each change that could not read stored data or would break a
   *     rolling upgrade, and the way to make it; the file stays as it was
   * @throws IllegalArgumentException if the type needs a codec
   */
  public static void check(DurableType<?, ?, ?> type, Path file) {
    check(type, file, new CodecTable());
  }

  /** As {@link #check(DurableType, Path)}, with this journal's codecs. It reads no table. */
  public static void check(DurableType<?, ?, ?> type, Path file, Journal journal) {
    check(type, file, journal.codecs);
  }

  private static void check(DurableType<?, ?, ?> type, Path file, CodecTable codecs) {
    Map<String, Outline> now = outlines(type.with(codecs));
    Map<String, Object> plain = new TreeMap<>();
    now.forEach((what, outline) -> plain.put(what, outline.toPlain()));
    plain.put(NAME, type.key().name());
    ConfigRenderOptions format = ConfigRenderOptions.concise().setFormatted(true).setJson(false);
    try {
      if (Files.exists(file)) {
        ConfigParseOptions hocon = ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF);
        Map<String, Object> kept = ConfigFactory.parseFile(file.toFile(), hocon).root().unwrapped();
        if (kept.equals(plain)) {
          return;
        }
        requireNoBreak(type, file, kept, now);
      } else {
        Files.createDirectories(file.toAbsolutePath().resolve("..").normalize());
      }
      Files.writeString(file, HEADER + ConfigValueFactory.fromMap(plain).render(format));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file + ": " + e, e);
    }
  }

  private static Map<String, Outline> outlines(DurableType<?, ?, ?> type) {
    Map<String, JsonType<?>> formats = new TreeMap<>();
    if (type.hasEvents()) {
      type.events().formats().forEach((name, format) -> formats.put(EVENT + name, format));
    }
    SnapshotFormat<?> states = type.snapshots();
    if (states != null) {
      states.upcasts().forEach((version, upcast) -> formats.put(STATE + version, upcast.old()));
      formats.put(STATE + states.version(), states.current());
    }
    Map<String, Outline> outlines = new TreeMap<>();
    formats.forEach(
        (what, format) -> {
          try {
            outlines.put(what, Outline.of(format));
          } catch (CodecException e) {
            throw new IllegalArgumentException(
                "The %s of %s cannot be stored: %s. If it has a codec, pass a journal that has that"
                    .formatted(what, type, e.getMessage()),
                e);
          }
        });
    return outlines;
  }

  private static void requireNoBreak(
      DurableType<?, ?, ?> type, Path file, Map<String, Object> kept, Map<String, Outline> now) {
    List<String> breaks = new ArrayList<>();
    new TreeMap<>(kept)
        .forEach(
            (what, plain) -> {
              Outline outline = now.get(what);
              if (outline != null) {
                breaks.addAll(
                    outline.breaksSince(Outline.fromPlain(plain), what, otherWay(type, what)));
              } else if (what.equals(NAME) && !plain.equals(type.key().name())) {
                breaks.add(
                    "Its name was '" + plain + "', and all its data is under that. Undo that");
              } else if (what.startsWith(EVENT)) {
                breaks.add(
                    what
                        + " is gone, so ids that have one cannot recover. If it was renamed, keep its name in @WireName; else keep its record for DurableType.upcast");
              } else if (what.startsWith(STATE) && needsItsSnapshots(type)) {
                breaks.add(
                    what
                        + " is gone, and there are no events to replay in its place. Keep its class for DurableType.upcastSnapshot");
              }
            });
    SnapshotFormat<?> states = type.snapshots();
    if (states != null && needsItsSnapshots(type) && !kept.containsKey(STATE + states.version())) {
      breaks.add(
          STATE
              + states.version()
              + " is written, but older nodes cannot read it and have no events to replay. "
              + IN_TWO_RELEASES);
    }
    if (!breaks.isEmpty()) {
      throw new AssertionError(
          "%s has changed in a way that its stored data cannot bear:\n- %s\nIf the old form was never deployed, delete %s."
              .formatted(type, String.join("\n- ", breaks), file));
    }
  }

  private static String otherWay(DurableType<?, ?, ?> type, String what) {
    if (what.startsWith(EVENT)) {
      return "store the new form under a new name, and keep the old record for DurableType.upcast";
    }
    return needsItsSnapshots(type)
        ? "make the new form a new version. " + IN_TWO_RELEASES
        : "raise snapshotVersion";
  }

  private static boolean needsItsSnapshots(DurableType<?, ?, ?> type) {
    SnapshotFormat<?> states = type.snapshots();
    return !type.hasEvents() || (states != null && states.dropsEvents());
  }
}
