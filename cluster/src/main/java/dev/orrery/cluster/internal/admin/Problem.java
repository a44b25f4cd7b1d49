package dev.orrery.cluster.internal.admin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong, in a sentence. It is its own JSON.
 *
 * @param nodes those that have it
 * @param service the id of the service on that node, if it is about one
 */
record Problem(
    String severity, String kind, String text, List<String> nodes, @Nullable Long service) {
  private static final int LISTED_PER_KIND = 5;

  /** The worst first. A cause comes before what follows from it. */
  enum Kind {
    SILENT(true),
    CANNOT_HOST(true),
    JOURNAL(true),
    UNHOSTED(true),
    STUCK(true),
    PROJECTION(true),
    DOWN(false),
    LINK(false),
    VOTERS(false),
    CERTIFICATE(false),
    PARKED(false),
    LAG(false),
    FAILURES(false),
    BACKLOG(false),
    DEAD_LETTERS(false),
    UNREADY(false),
    UNKNOWN(false);

    private final boolean critical;

    Kind(boolean critical) {
      this.critical = critical;
    }

    Problem on(String node, String text) {
      return on(node, text, null);
    }

    Problem on(String node, String text, @Nullable Long service) {
      return new Problem(critical ? "critical" : "warning", word(), text, List.of(node), service);
    }

    private String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The worst first, each once with all its nodes, and only the first few of each kind. */
  static List<Problem> ranked(List<Problem> problems) {
    Map<String, Map<String, Problem>> byKind = new LinkedHashMap<>();
    Arrays.stream(Kind.values()).forEach(kind -> byKind.put(kind.word(), new LinkedHashMap<>()));
    for (Problem problem : problems) {
      byKind
          .computeIfAbsent(problem.kind, ofNewerMember -> new LinkedHashMap<>())
          .merge(
              problem.text,
              problem,
              (first, same) -> first.saying(first.text, List.of(first, same)));
    }
    List<Problem> ranked = new ArrayList<>();
    for (Map<String, Problem> ofKind : byKind.values()) {
      List<Problem> all = List.copyOf(ofKind.values());
      if (all.size() <= LISTED_PER_KIND + 1) {
        ranked.addAll(all);
      } else {
        List<Problem> rest = all.subList(LISTED_PER_KIND, all.size());
        ranked.addAll(all.subList(0, LISTED_PER_KIND));
        ranked.add(rest.getFirst().saying("And " + rest.size() + " more like these.", rest));
      }
    }
    ranked.sort(Comparator.comparing(problem -> !problem.severity.equals("critical")));
    return ranked;
  }

  /** A count with its noun. */
  static String plural(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  private Problem saying(String words, List<Problem> together) {
    Stream<String> all = together.stream().flatMap(problem -> problem.nodes.stream());
    return new Problem(severity, kind, words, all.distinct().sorted().toList(), null);
  }
}
