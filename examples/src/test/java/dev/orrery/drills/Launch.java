package dev.orrery.drills;

import static dev.orrery.drills.Children.join;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How to start a node's JVM. Begin with {@link #of}. */
public record Launch(
    String mainClass, List<String> arguments, List<String> flags, String hocon, String classPath) {
  private static final List<String> QUICK_TO_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms64m", "-Xmx256m");

  /** A JVM that is cheap to start: the quick compiler only, and a heap of 256 MiB. */
  public static Launch of(Class<?> mainClass, String... arguments) {
    String classPath = System.getProperty("java.class.path");
    return new Launch(mainClass.getName(), List.of(arguments), QUICK_TO_START, "", classPath);
  }

  /** Adds settings, which win over those of the lab. */
  public Launch settings(String more) {
    return new Launch(mainClass, arguments, flags, hocon + "\n" + more, classPath);
  }

  /** Adds JVM flags. Of two values for one flag, the later wins. */
  public Launch jvm(String... more) {
    return new Launch(mainClass, arguments, join(flags, more), hocon, classPath);
  }

  /** Lets the classes in this folder replace those of the same name. */
  public Launch overriding(Path classes) {
    return new Launch(mainClass, arguments, flags, hocon, classes + File.pathSeparator + classPath);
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
