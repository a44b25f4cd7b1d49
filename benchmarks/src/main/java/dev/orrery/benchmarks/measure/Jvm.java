package dev.orrery.benchmarks.measure;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A child JVM. It is asked to exit, so that a profiler can write its file. */
public final class Jvm implements AutoCloseable {
  /** That of this JVM. */
  public static final String CLASS_PATH = System.getProperty("java.class.path");

  private static final Duration EXIT_LIMIT = Duration.ofSeconds(20);

  private final Process process;
  private volatile boolean closed;

  private Jvm(String classPath, List<String> flags, Redirect output, Class<?> main, List<?> args)
      throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> program = List.of("-cp", classPath, main.getName());
    List<String> command =
        Stream.of(List.of(java), flags, program, args)
            .flatMap(List::stream)
            .map(Object::toString)
            .toList();
    process =
        new ProcessBuilder(command).redirectOutput(output).redirectError(Redirect.INHERIT).start();
  }

  /** Starts one whose {@link #output} the caller reads. */
  public static Jvm start(List<String> flags, Class<?> main, List<?> args) throws IOException {
    return start(CLASS_PATH, flags, main, args);
  }

  /** The same, on another class path. */
  public static Jvm start(String classPath, List<String> flags, Class<?> main, List<?> args)
      throws IOException {
    return new Jvm(classPath, flags, Redirect.PIPE, main, args);
  }

  /**
   * Starts the other end of a remote workload, with the flags of this JVM, which fails if it does.
   */
  public static Jvm peer(Class<?> main, List<?> args) throws IOException {
    var peer = new Jvm(CLASS_PATH, ownFlags(), Redirect.INHERIT, main, args);
    var unused = peer.process.onExit().thenRun(peer::exitUnlessClosed);
    return peer;
  }

  private void exitUnlessClosed() {
    if (!closed) {
      System.err.println("The other process ended with exit code " + process.exitValue());
      System.exit(1);
    }
  }

  /** The jar or folder that holds the benchmarks' classes. */
  public static Path ownCode() {
    return Path.of(
        URI.create(Jvm.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** The flags that this JVM was started with. */
  public static List<String> ownFlags() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments();
  }

  /**
   * What every child calls first. It exits when its parent closes it or dies, both of which close
   * its standard input, and when its main thread fails.
   */
  public static void endWithParent() {
    Thread self = Thread.currentThread();
    Thread.UncaughtExceptionHandler printer = self.getUncaughtExceptionHandler();
    self.setUncaughtExceptionHandler(
        (thread, failure) -> {
          printer.uncaughtException(thread, failure);
          System.exit(1);
        });
    Thread.ofPlatform().name("end-with-parent").daemon().start(Jvm::exitAtEndOfInput);
  }

  private static void exitAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException ignored) {
      // Broken or closed, the parent has gone.
    }
    System.exit(1);
  }

  /** Its standard output. */
  public BufferedReader output() {
    return process.inputReader();
  }

  /** Sends SIGKILL, and waits for its end. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Sends SIGSTOP. It must be killed afterwards, since it can no longer see its parent end. */
  public void freeze() throws IOException, InterruptedException {
    Process signal = new ProcessBuilder("sh", "-c", "kill -s STOP " + process.pid()).start();
    Check.equal("The status of kill", 0, signal.waitFor());
  }

  /** Waits for it to end by itself, and says whether it succeeded. */
  public boolean succeeded() throws InterruptedException {
    return process.waitFor() == 0;
  }

  @Override
  public void close() throws IOException {
    closed = true;
    process.getOutputStream().close();
    process
        .onExit()
        .completeOnTimeout(process, EXIT_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .thenCompose(slow -> slow.destroyForcibly().onExit())
        .join();
  }
}
