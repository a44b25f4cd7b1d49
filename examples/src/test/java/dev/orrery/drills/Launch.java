package dev.orrery.drills;

import static dev.orrery.drills.Children.join;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How to start a node's JVM. Begin with {@link #of}. */
public record Launch(
    String mainClass, List<String> arguments, List<String> flags, String hocon, String classPath) {
  private static final String CHECKOUT = System.getProperty("java.class.path");
  private static final List<String> QUICK_TO_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms64m", "-Xmx256m");

  /** A JVM that is cheap to start: the quick compiler only, and a heap of 256 MiB. */
  public static Launch of(Class<?> mainClass, String... arguments) {
    return new Launch(mainClass.getName(), List.of(arguments), QUICK_TO_START, "", CHECKOUT);
  }

  /** Adds settings, which win over those of the lab. */
  public Launch settings(String more) {
    return new Launch(mainClass, arguments, flags, hocon + "\n" + more, classPath);
  }

  /** Adds JVM flags. Of two values for one flag, the later wins. */
  public Launch jvm(String... more) {
    return new Launch(mainClass, arguments, join(flags, more), hocon, classPath);
  }

  /**
   * A real node of the {@link LastRelease}: the main class is compiled against that release alone,
   * and runs on its jars. So it cannot use newer API, or test libraries.
   */
  public Launch onRelease() {
    return builtForRelease(LastRelease.classPath());
  }

  /** The same class files as {@link #onRelease}, on the jars of this checkout. */
  public Launch upgraded() {
    return builtForRelease(CHECKOUT);
  }

  private Launch builtForRelease(String jars) {
    String path = LastRelease.compile(mainClass) + File.pathSeparator + jars;
    return new Launch(mainClass, arguments, flags, hocon, path);
  }

  List<String> command(Path configFile) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    if (Runtime.version().feature() >= 23) {
      command.add("--sun-misc-unsafe-memory-access=allow");
    }
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:-UsePerfData",
            "-DLOG_LEVEL=INFO",
            "-Dconfig.file=" + configFile));
    command.addAll(flags);
    command.addAll(List.of("-cp", classPath, mainClass));
    command.addAll(arguments);
    return command;
  }
}
