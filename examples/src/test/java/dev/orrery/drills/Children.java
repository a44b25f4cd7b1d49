package dev.orrery.drills;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Processes that cannot outlive this JVM, even if it is killed while they are frozen. */
final class Children implements AutoCloseable {
  /** Has the kernel kill what follows when the thread that started it ends. */
  static final List<String> TETHER = List.of("setpriv", "--pdeathsig", "KILL");

  // The tether holds to a thread, not a process, so one thread starts them all and stays.
  private final ExecutorService parent =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("drill-parent").daemon().factory());
  private final List<Process> started = new ArrayList<>();

  /** Starts a command, which must contain {@link #TETHER}. */
  synchronized Process start(ProcessBuilder builder) {
    Process process = CompletableFuture.supplyAsync(() -> launch(builder), parent).join();
    started.add(process);
    return process;
  }

  /** Runs a short command to its end and returns what it printed. Throws if it fails. */
  static String run(List<String> command, String input) {
    Process process = launch(new ProcessBuilder(command).redirectErrorStream(true));
    try {
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write(input.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(String.join(" ", command) + " failed: " + output.strip());
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Unless the probe succeeds, skips the calling drill and says why; in CI it fails instead. */
  static void require(String drill, String need, Runnable probe) {
    try {
      probe.run();
    } catch (IllegalStateException | UncheckedIOException e) {
      if (System.getenv("ORRERY_TEST_NO_SKIPS") != null) {
        throw new IllegalStateException("The drill '%s' needs %s".formatted(drill, need), e);
      }
      String reason =
          "SKIPPED drill '%s', which needs %s: %s".formatted(drill, need, e.getMessage());
      System.err.println(reason);
      Assumptions.abort(reason);
    }
  }

  static List<String> join(List<String> head, String... tail) {
    return Stream.concat(head.stream(), Stream.of(tail)).toList();
  }

  private static Process launch(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    for (Process process : started) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.toHandle().destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
    started.forEach(process -> process.onExit().join());
    parent.shutdown();
  }
}
