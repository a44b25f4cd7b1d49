package dev.orrery.drills;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One run of one node's JVM. One thread at a time may talk to it. */
public final class NodeProcess {
  /** For waits that are not themselves under test, on a machine that may be busy. */
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  private final String name;
  private final String run;
  private final Process process;
  private final Path log;
  private final PrintWriter transcript;
  private final PrintWriter input;
  private final List<String> lines = new ArrayList<>();
  private final List<String> unread = new ArrayList<>();
  private final Thread reader;
  private boolean ended;

  NodeProcess(String name, String run, Process process, Path log, Path transcriptFile)
      throws IOException {
    this.name = name;
    this.run = run;
    this.process = process;
    this.log = log;
    transcript = new PrintWriter(Files.newBufferedWriter(transcriptFile), true);
    input = new PrintWriter(process.outputWriter(UTF_8), true);
    reader = Thread.ofPlatform().name("read-" + name).daemon().start(this::read);
  }

  /** The name of its node and its host. */
  public String name() {
    return name;
  }

  /** Its name and which start of that name it is, such as "a-2". Its files are called so. */
  public String run() {
    return run;
  }

  /** Waits until its main class has called {@link Commands#serve}. */
  public NodeProcess awaitReady() {
    if (!lines().contains(Commands.READY)) {
      take("that it is ready", Commands.READY::equals, PATIENCE);
    }
    return this;
  }

  /** Sends a command to {@link Commands#serve} and returns its answer, or throws its failure. */
  public String ask(String command) {
    send(command);
    String answer =
        take(
            "an answer to '" + command + "'",
            line -> line.startsWith(Commands.ANSWER) || line.startsWith(Commands.FAILURE),
            PATIENCE);
    if (answer.startsWith(Commands.FAILURE)) {
      throw failure("failed at '" + command + "' " + answer);
    }
    return answer.substring(Commands.ANSWER.length());
  }

  /** Writes a line to its standard input. */
  public void send(String line) {
    record("> " + line);
    input.println(line);
  }

  /** Takes the first line of its standard output with this prefix, and returns what follows it. */
  public String await(String prefix, Duration limit) {
    return take("'" + prefix + "'", line -> line.startsWith(prefix), limit)
        .substring(prefix.length())
        .strip();
  }

  /** All of its standard output so far, taken or not. It is complete once the process has ended. */
  public synchronized List<String> lines() {
    return List.copyOf(lines);
  }

  /** Its standard error so far, which is where it logs. */
  public String log() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether it has yet to end. A frozen process is alive. */
  public boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGKILL, and waits for the end. */
  public void kill() {
    kill(this);
  }

  /** Sends SIGKILL to all at once, and waits for their end. */
  public static void kill(NodeProcess... nodes) {
    for (NodeProcess node : nodes) {
      node.record("! KILL");
      // Process.destroyForcibly would discard the output that has not been read yet.
      node.process.toHandle().destroyForcibly();
    }
    List.of(nodes).forEach(NodeProcess::awaitExit);
  }

  /** Sends SIGSTOP. */
  public void freeze() {
    signal("STOP");
  }

  /** Sends SIGCONT. */
  public void thaw() {
    signal("CONT");
  }

  /** Sends SIGTERM, and does not wait. */
  public void terminate() {
    signal("TERM");
  }

  /** Waits for its end and the last of its output, and returns its exit status. */
  public int awaitExit() {
    try {
      if (!reader.join(PATIENCE)) {
        throw failure("did not end");
      }
      return process.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for " + name, e);
    }
  }

  private void signal(String signal) {
    record("! " + signal);
    if (!process.isAlive()) {
      throw failure("ended before SIG" + signal);
    }
    Children.run(List.of("sh", "-c", "kill -s " + signal + " " + process.pid()), "");
  }

  private synchronized String take(String what, Predicate<String> wanted, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    for (int next = 0; ; ) {
      for (; next < unread.size(); next++) {
        if (wanted.test(unread.get(next))) {
          return unread.remove(next);
        }
      }
      long left = deadline - System.nanoTime();
      if (ended || left <= 0) {
        throw failure((ended ? "ended" : "ran for " + limit) + " without printing " + what);
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while waiting for " + name, e);
      }
    }
  }

  private void read() {
    try (transcript) {
      process.inputReader(UTF_8).lines().forEach(this::heard);
    } finally {
      synchronized (this) {
        ended = true;
        notifyAll();
      }
    }
  }

  private synchronized void heard(String line) {
    record("< " + line);
    lines.add(line);
    unread.add(line);
    notifyAll();
  }

  private void record(String line) {
    transcript.println(LocalTime.now(ZoneId.systemDefault()) + " " + line);
  }

  private AssertionError failure(String what) {
    List<String> logged = log().lines().toList();
    String tail =
        logged.stream().skip(Math.max(0, logged.size() - 15)).collect(Collectors.joining("\n"));
    return new AssertionError("Node %s %s. The end of %s:%n%s".formatted(name, what, log, tail));
  }

  @Override
  public String toString() {
    return name;
  }
}
