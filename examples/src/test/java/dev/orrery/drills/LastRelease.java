package dev.orrery.drills;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The jars of the last release, which {@code .ci/last-release} builds from the history. Where it
 * cannot, a drill fails; it is never skipped.
 */
public final class LastRelease {
  private static final Path SOURCES = Path.of("src", "test", "java");
  private static final Map<String, Path> compiled = new HashMap<>();
  private static Path folder;

  private LastRelease() {}

  /** The jars of the runtime and the cluster. */
  public static List<Path> libraries() {
    return dependencies().stream()
        .filter(jar -> jar.getFileName().toString().startsWith("orrery-"))
        .toList();
  }

  /** The libraries, and the versions of other projects' jars that the release came with. */
  public static List<Path> dependencies() {
    try (Stream<Path> jars = Files.list(folder().resolve("lib"))) {
      return jars.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The dependencies and the examples. */
  static String classPath() {
    return Stream.concat(
            Stream.of(folder().resolve("orrery-examples.jar")), dependencies().stream())
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  /**
   * Compiles a test class, and the test sources that it uses, against the release alone. Returns
   * the folder of the classes.
   */
  static synchronized Path compile(String className) {
    return compiled.computeIfAbsent(className.split("\\$", -1)[0], LastRelease::javac);
  }

  private static Path javac(String className) {
    Path classes;
    try {
      Path parent = Files.createDirectories(Path.of("target", "drills", "last-release"));
      classes = Files.createTempDirectory(parent, className + "-").toAbsolutePath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(messages, true, UTF_8);
    String[] arguments = {
      "--release=21",
      "-parameters",
      "-proc:none",
      "--class-path=" + classPath(),
      "--source-path=" + SOURCES,
      "-d",
      classes.toString(),
      SOURCES.resolve(className.replace('.', '/') + ".java").toString()
    };
    if (ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments) != 0) {
      throw new IllegalStateException(
          className + " does not compile against the last release:\n" + messages.toString(UTF_8));
    }
    return classes;
  }

  private static synchronized Path folder() {
    if (folder == null) {
      folder = Path.of(Children.run(List.of("../.ci/last-release"), "").lines().toList().getLast());
    }
    return folder;
  }
}
