package dev.orrery.benchmarks.report;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Unit;
import java.util.List;
import java.util.Optional;

/** What Orrery is meant to reach on a figure, and whether it did. */
record Goal(String text, boolean met) {
  /** Empty if the figure has no goal, or the run lacks what it is judged against. */
  static Optional<Goal> of(Row row, List<Row> all) {
    return switch (row.name()) {
      case "ping_pong", "ring" -> ratio(row, 3);
      case "pairs", "call_100" -> ratio(row, 1.5);
      case "counting" -> ratio(row, 2);
      case "spawn_tree" -> ratio(row, 4);
      case "timer_start_cancel" -> ratio(row, 1);
      case "remote_stream" -> ratio(row, 10);
      case "remote_round_trip" -> ratio(row, 1.25);
      case "call_1" -> value(row, 100_000);
      case "timer_lateness p99" -> value(row, 2);
      case "idle_actor" -> value(row, 200);
      case "idle_node cpu" -> value(row, 1);
      case "test_cluster start" -> value(row, 100);
      case "test_cluster quiet minute" -> value(row, 500);
      // 2,000 an hour.
      case "test_cluster seed" -> value(row, 1800);
      case "cold_start after joining" -> value(row, 0.3);
      case "take_over_kill" -> value(row, 2.5);
      case "take_over_freeze" -> value(row, 4.3);
      case "hand_over join", "hand_over leave" -> value(row, 1);
      case "majority_lost entities" -> value(row, 25);
      case "majority_lost with a singleton" -> value(row, 35);
      case "remote_records", "remote_flow" ->
          all.stream()
              .filter(other -> other.name().equals("remote_stream"))
              .findFirst()
              .flatMap(stream -> stream.median(Contender.ORRERY))
              .flatMap(payloads -> value(row, payloads / 2))
              .map(half -> new Goal("half of remote_stream", half.met()));
      default -> Optional.empty();
    };
  }

  private static Optional<Goal> ratio(Row row, double least) {
    return row.ratio().map(ratio -> new Goal(Unit.TIMES.format(least), ratio >= least));
  }

  private static Optional<Goal> value(Row row, double limit) {
    return row.median(Contender.ORRERY)
        .map(ours -> new Goal(row.unit().format(limit), row.unit().advantage(ours, limit) >= 1));
  }
}
