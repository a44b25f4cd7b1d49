package dev.orrery.internal.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigIncluderFile;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads files of settings. HOCON's parser ends a line only at LF, so that with bare CRs a first
 * comment swallows the file, and it takes any bytes for UTF-8. It complains of neither.
 */
final class SettingsFile {
  private static final int MAX_INCLUDE_DEPTH = 50;
  private static final Pattern BARE_CR_OR_NUL = Pattern.compile("\r(?![\r\n]|\\z)|\\x00");

  private SettingsFile() {}

  static Config parse(Path file) {
    return parse(file, 0);
  }

  /** What {@link ConfigFactory#defaultApplication} reads: application.conf, unless replaced. */
  static Config application() {
    String file = System.getProperty("config.file");
    if (file != null) {
      return parse(Path.of(file));
    }
    Config config = ConfigFactory.defaultApplication();
    String name = System.getProperty("config.resource", "application.conf");
    try (InputStream in =
        Thread.currentThread().getContextClassLoader().getResourceAsStream(name)) {
      if (in != null && BARE_CR_OR_NUL.matcher(new String(in.readAllBytes(), ISO_8859_1)).find()) {
        throw new ConfigException.Generic(
            name + " on the class path must be saved as UTF-8, with LF or CRLF line ends");
      }
    } catch (IOException e) {
      throw new ConfigException.Generic(name + " cannot be read: " + e, e);
    }
    return config;
  }

  private static Config parse(Path file, int depth) {
    if (depth > MAX_INCLUDE_DEPTH) {
      throw new ConfigException.Generic(file + " includes itself, directly or by way of others");
    }
    String text = read(file);
    try {
      return ConfigFactory.parseString(
          text,
          ConfigParseOptions.defaults()
              .setSyntaxFromFilename(file.toString())
              .setOriginDescription(file.toAbsolutePath().toString())
              .setIncluder(new Includer(file, depth + 1, null)));
    } catch (ConfigException.Parse e) {
      throw Secrets.hideIn(e);
    }
  }

  private static String read(Path file) {
    try {
      String text = Files.readString(file);
      if (text.indexOf('\0') >= 0) {
        throw new CharacterCodingException();
      }
      return text.replace("\uFEFF", "").lines().collect(Collectors.joining("\n"));
    } catch (CharacterCodingException e) {
      throw new ConfigException.Generic(file + " is not UTF-8 text; save it as UTF-8", e);
    } catch (NoSuchFileException e) {
      throw new ConfigException.Generic(file.toAbsolutePath() + " does not exist", e);
    } catch (IOException e) {
      throw new ConfigException.Generic(file + " cannot be read: " + e, e);
    }
  }

  /** Reads an included file in the same way. What is no file is the parser's business. */
  private record Includer(Path from, int depth, @Nullable ConfigIncluder parsers)
      implements ConfigIncluder, ConfigIncluderFile {
    /** A name may leave these out. The first has the highest rank. */
    private static final List<String> ENDINGS = List.of("", ".conf", ".json", ".properties");

    @Override
    public ConfigIncluder withFallback(ConfigIncluder fallback) {
      return new Includer(from, depth, fallback);
    }

    @Override
    public ConfigObject include(ConfigIncludeContext context, String what) {
      return files(from.resolveSibling(what))
          .reduce(ConfigObject::withFallback)
          .orElseGet(() -> Objects.requireNonNull(parsers).include(context, what));
    }

    @Override
    public ConfigObject includeFile(ConfigIncludeContext context, File what) {
      return files(what.toPath())
          .reduce(ConfigObject::withFallback)
          .orElseGet(() -> ConfigFactory.parseFileAnySyntax(what, context.parseOptions()).root());
    }

    private Stream<ConfigObject> files(Path name) {
      return ENDINGS.stream()
          .map(ending -> Path.of(name + ending))
          .filter(Files::isRegularFile)
          .map(file -> parse(file, depth).root());
    }
  }
}
