package dev.orrery.drills;

import static dev.orrery.drills.Children.TETHER;
import static dev.orrery.drills.Children.join;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * A fresh network namespace. It has no name to clash or to leave behind: an idle process holds it,
 * and the kernel removes it, with its devices and rules, when its last process ends.
 */
final class Namespace {
  private final long holder;

  Namespace(Children children) {
    List<String> hold = join(TETHER, "unshare", "--net", "sh", "-c", "echo inside; exec cat");
    Process process = children.start(new ProcessBuilder(hold).redirectErrorStream(true));
    try {
      // Until it says so, entering its namespace would be entering the machine's own.
      String said = process.inputReader(UTF_8).readLine();
      if (!"inside".equals(said)) {
        throw new IllegalStateException("Cannot make a network namespace: " + said);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    holder = process.pid();
    ip("link set lo up");
  }

  /** How {@code ip} names this namespace. */
  long id() {
    return holder;
  }

  /** Runs the command that follows it inside. */
  List<String> enter() {
    return List.of("nsenter", "--net=/proc/" + holder + "/ns/net");
  }

  String run(String... command) {
    return Children.run(join(enter(), command), "");
  }

  void ip(String... lines) {
    Children.run(join(enter(), "ip", "-batch", "-"), String.join("\n", lines) + "\n");
  }

  void nft(String script) {
    Children.run(join(enter(), "nft", "-f", "-"), script + "\n");
  }
}
