package dev.orrery.examples.siblings;

import com.typesafe.config.Config;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts JVMs with this one's class path. They end when this is closed or this JVM ends, even if it
 * is killed. Any thread may call these methods.
 */
public final class Siblings implements AutoCloseable {
  /** The jar's manifest has these for {@code java -jar}; without them Hazelcast and Netty warn. */
  private static final List<String> ACCESS_FLAGS =
      List.of(
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
          "--add-opens=java.management/sun.management=ALL-UNNAMED",
          "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED",
          "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
          "--enable-native-access=ALL-UNNAMED");

  private final List<String> jvmFlags;
  private final Redirect output;
  private final List<Process> started = new ArrayList<>();
  private boolean closed;

  /** Siblings that print where this JVM does, started with these extra flags. */
  public Siblings(String... jvmFlags) {
    this(Redirect.INHERIT, jvmFlags);
  }

  /** Siblings whose standard output and error go to {@code output}. */
  public Siblings(Redirect output, String... jvmFlags) {
    this.output = output;
    this.jvmFlags = List.of(jvmFlags);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close, "end-siblings"));
  }

  /**
   * Runs a class's {@code main} in a new JVM, which must leave its standard input alone.
   *
   * @param settings become its system properties, so {@code ConfigFactory.load()} finds them
   * @throws IllegalStateException if this is closed
   */
  public synchronized Process start(Class<?> mainClass, Config settings, String... args)
      throws IOException {
    if (closed) {
      throw new IllegalStateException("Cannot start " + mainClass.getName() + " after close()");
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ACCESS_FLAGS);
    if (Runtime.version().feature() >= 23) {
      command.add("--sun-misc-unsafe-memory-access=allow");
    }
    command.addAll(jvmFlags);
    settings.entrySet().forEach(e -> define(e.getKey(), e.getValue().unwrapped(), command));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Tether.class.getName(), mainClass.getName()));
    command.addAll(List.of(args));
    Process process =
        new ProcessBuilder(command).redirectOutput(output).redirectError(output).start();
    started.add(process);
    return process;
  }

  private static void define(String path, Object value, List<String> command) {
    if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        define(path + "." + i, list.get(i), command);
      }
    } else {
      command.add("-D" + path + "=" + value);
    }
  }

  /** Kills the siblings that still run, and returns when they have ended. */
  @Override
  public synchronized void close() {
    closed = true;
    started.forEach(Process::destroyForcibly);
    started.forEach(process -> process.onExit().join());
  }
}
