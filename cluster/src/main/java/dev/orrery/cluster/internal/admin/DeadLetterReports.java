package dev.orrery.cluster.internal.admin;

import dev.orrery.Reason;
import dev.orrery.internal.message.DeadLetters;
import dev.orrery.internal.message.Undelivered;
import dev.orrery.internal.node.LocalNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the API says of this node's dead letters. The records are its JSON. */
final class DeadLetterReports {
  private static final int MAX_TEXT = 2000;

  /**
   * @param recipient as its handle prints
   * @param target the same with its name, or its type and id; null from 0.1.0
   */
  record Row(
      String node,
      String time,
      String reason,
      String message,
      String recipient,
      @Nullable String target,
      boolean mayHaveArrived,
      String detail) {
    String addressee() {
      return target == null ? recipient : target;
    }
  }

  record Report(Map<String, Long> counts, List<Row> recent) {}

  private final String node;
  private final DeadLetters letters;

  DeadLetterReports(LocalNode node) {
    this.node = node.name();
    this.letters = node.deadLetters();
  }

  Report report() {
    Map<String, Long> counts = new LinkedHashMap<>();
    for (Reason reason : Reason.values()) {
      counts.put(reason.name(), letters.count(reason));
    }
    return new Report(counts, letters.recent().stream().map(this::row).toList());
  }

  private Row row(Undelivered letter) {
    return new Row(
        node,
        letter.time().toString(),
        letter.reason().name(),
        letter.type(),
        clip(letter.recipient()),
        clip(letter.target()),
        letter.mayHaveArrived(),
        clip(letter.detail()));
  }

  private static String clip(String text) {
    return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
  }
}
