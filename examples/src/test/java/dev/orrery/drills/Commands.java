package dev.orrery.drills;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;

/** The node's end of {@link NodeProcess#ask}. */
public final class Commands {
  static final String READY = "ready";
  static final String ANSWER = "= ";
  static final String FAILURE = "=! ";

  /** Carries out one command. */
  public interface Handler {
    /** Takes the command's words, and returns what prints as one line. */
    Object handle(List<String> words) throws Exception;
  }

  private Commands() {}

  /** Says that the node is ready, then answers the commands on standard input, one at a time. */
  public static void serve(Handler handler) throws IOException {
    System.out.println(READY);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      try {
        System.out.println(ANSWER + handler.handle(List.of(line.split(" ", -1))));
      } catch (Exception e) {
        e.printStackTrace();
        System.out.println(FAILURE + e);
      }
    }
  }
}
