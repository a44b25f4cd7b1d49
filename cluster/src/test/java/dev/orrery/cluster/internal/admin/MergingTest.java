package dev.orrery.cluster.internal.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.orrery.cluster.internal.admin.Problem.Kind;
import dev.orrery.cluster.internal.admin.TypeReports.Series;
import dev.orrery.cluster.internal.admin.TypeReports.ServiceRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Fifty members' answers become one that is short enough to read. */
class MergingTest {
  private static final int NODES = 50;

  @Test
  void aCrashThatAllSawIsOneEventAndTakeOversAddUp() {
    Survey survey =
        survey(
            node ->
                new History.Report(
                    List.of(
                        event("DOWN", "n99", "silent for " + node + " ms", 100 + node % 3, 1, node),
                        event("TAKEN_OVER", "cart", "n99 is down", 104, 2, node),
                        event("DOWN", "n99", "silent", 160, 1, node)),
                    false,
                    List.of()));

    assertThat(History.merge(survey, Question.of(Topic.HISTORY)).events())
        .extracting(History.Row::kind, History.Row::count, row -> row.nodes().size())
        .containsExactly(
            tuple("DOWN", 1L, NODES),
            tuple("TAKEN_OVER", 2L * NODES, NODES),
            tuple("DOWN", 1L, NODES));
  }

  @Test
  void theWorstProblemLeadsAndAFloodOfOneKindIsFolded() {
    List<Problem> all = new ArrayList<>();
    for (int node = 0; node < NODES; node++) {
      all.add(Kind.BACKLOG.on("n" + node, "queue " + node + " is long", 1L));
      all.add(Kind.CANNOT_HOST.on("n" + node, "no majority"));
    }
    all.add(Kind.STUCK.on("n7", "mailer is stuck", 12L));

    List<Problem> ranked = Problem.ranked(all);

    assertThat(ranked).hasSize(8);
    assertThat(ranked.get(0).nodes()).hasSize(NODES);
    assertThat(ranked.get(1).service()).isEqualTo(12);
    assertThat(ranked.getLast().text()).isEqualTo("And 45 more like these.");
  }

  @Test
  void quantilesComeFromTheSumOfHistogramsAndAYoungMembersSeriesEndsNow() {
    Survey survey =
        survey(
            node -> {
              List<Long> calls = new ArrayList<>(Collections.nCopies(12, 0L));
              calls.set(node == 0 ? 11 : 1, 100L);
              List<Double> rates = node == 0 ? List.of(7.0, 1.0) : List.of(1.0);
              return new TypeReports.Report(
                  List.of(
                      new ServiceRow(
                          "cart", 2, 10, 0.5, 1, 1, 3, calls, Collections.nCopies(10, 0L))),
                  List.of(),
                  new Series(rates, rates, rates, rates));
            });

    TypeTotals totals = TypeTotals.merge(survey, Question.of(Topic.TYPES));

    assertThat(totals.series().messages()).containsExactly(7.0, 50.0);
    assertThat(totals.types())
        .containsExactly(
            new TypeTotals.Row(
                "cart",
                100,
                500,
                25,
                50,
                50,
                150,
                new TypeTotals.Quantile(0.1, 1.0),
                new TypeTotals.Quantile(10_000, null),
                null));
  }

  private static History.Row event(
      String kind, String subject, String cause, int second, int count, int node) {
    String time = Instant.ofEpochSecond(second).toString();
    return new History.Row(kind, subject, cause, time, time, count, List.of("n" + node));
  }

  private static Survey survey(IntFunction<Object> report) {
    Map<String, Answer> answers = new LinkedHashMap<>();
    for (int node = 0; node < NODES; node++) {
      answers.put("n" + node, Answer.of(report.apply(node)));
    }
    return new Survey(answers);
  }
}
