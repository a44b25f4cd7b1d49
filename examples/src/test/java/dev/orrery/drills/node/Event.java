package dev.orrery.drills.node;

import java.util.List;

/** Something that a node saw. On Linux all processes share the clock of {@code nanoTime}. */
public record Event(long nanos, String kind, String subject, String detail) {
  private static final String PREFIX = "event ";

  public static void print(String kind, Object subject, Object detail) {
    System.out.println(PREFIX + System.nanoTime() + " " + kind + " " + subject + " " + detail);
  }

  public static List<Event> among(List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(PREFIX))
        .map(line -> line.split(" ", 5))
        .map(words -> new Event(Long.parseLong(words[1]), words[2], words[3], words[4]))
        .toList();
  }
}
