package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.admin.PlacementReports.Whereabouts;
import dev.orrery.cluster.internal.admin.ServiceReports.Detail;
import dev.orrery.cluster.internal.admin.ServiceReports.Page;
import dev.orrery.cluster.internal.admin.ServiceReports.Row;
import dev.orrery.cluster.internal.sampling.Ranking;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.ServiceView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds services by name, type, class, id or handle, on one member or on all. */
final class Search {
  private static final Pattern HANDLE = Pattern.compile("(?:(.+)/)?([1-9]\\d{0,17})");

  /**
   * @param entity where it lives, if the text is an entity's type and id
   */
  record Found(
      List<Row> services, boolean more, @Nullable Whereabouts entity, List<String> unanswered) {}

  private final LocalNode node;
  private final ServiceReports services;
  private final PlacementReports placement;
  private final Members members;

  Search(LocalNode node, ServiceReports services, PlacementReports placement, Members members) {
    this.node = node;
    this.services = services;
    this.placement = placement;
    this.members = members;
  }

  /** This node's best matches by text, and one more than the limit if it has that many. */
  Page here(Question question) {
    String text = text(question);
    Matcher matcher =
        Pattern.compile(text, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
            .matcher("");
    Map<Class<?>, Boolean> classes = new HashMap<>();
    Predicate<Class<?>> named =
        type ->
            classes.computeIfAbsent(
                type,
                first ->
                    matcher.reset(type.getName() + " " + type.getName().replace('$', '.')).find());
    Object holder = node.names().holder(text);
    Set<Resident<?>> stuck = Set.copyOf(services.stuck());
    Ranking ranking = new Ranking(limit(question) + 1);
    node.registry()
        .residents(0)
        .forEach(
            resident -> {
              String name = ServiceReports.name(resident);
              if (resident == holder || text.equals(name)) {
                ranking.offer(resident, Long.MAX_VALUE);
              } else if (named.test(resident.protocol())
                  || (resident instanceof Cell<?> cell && named.test(new ServiceView(cell).type()))
                  || (name != null && matcher.reset(name).find())) {
                boolean isStuck = !stuck.isEmpty() && stuck.contains(resident);
                ranking.offer(resident, isStuck ? Long.MAX_VALUE - 1 : Ranking.byBacklog(resident));
              }
            });
    return new Page(ranking.leaders().stream().map(services::row).toList(), null);
  }

  Found across(List<String> asked, Question question) {
    String text = text(question);
    int limit = limit(question);
    // Release 0.1.0 can filter by name and protocol.
    Question older = new Question(Topic.SERVICES, Map.of("contains", text, "limit", "" + limit));
    Survey survey = members.survey(asked, member -> members.isOlder(member) ? older : question);
    Map<String, Page> pages = survey.read(Page.class);
    List<Row> rows = new ArrayList<>(withId(asked, text));
    pages.values().stream()
        .flatMap(page -> page.services().stream())
        .sorted(
            Comparator.comparing((Row row) -> !text.equals(row.name())).thenComparing(Row.WORST))
        .forEach(rows::add);
    Set<List<Object>> seen = new HashSet<>();
    rows.removeIf(row -> !seen.add(List.of(row.node(), row.id())));
    return new Found(
        rows.stream().limit(limit).toList(),
        rows.size() > limit || pages.values().stream().anyMatch(page -> page.next() != null),
        placement.locate(text).orElse(null),
        survey.unanswered());
  }

  private List<Row> withId(List<String> asked, String text) {
    Matcher handle = HANDLE.matcher(text);
    if (!handle.matches()) {
      return List.of();
    }
    String owner = handle.group(1);
    List<String> owners = asked.stream().filter(it -> owner == null || owner.equals(it)).toList();
    return members
        .survey(owners, new Question(Topic.SERVICE, Map.of("id", handle.group(2))))
        .read(Detail.class)
        .values()
        .stream()
        .map(Detail::service)
        .toList();
  }

  /** A handle may be pasted as a log prints it. */
  private static String text(Question question) {
    String text = question.text("text").orElse("").strip().replaceFirst("^(name|entity):", "");
    if (text.isEmpty()) {
      throw new Refusal(400, "Give a text to search for");
    }
    return text;
  }

  private static int limit(Question question) {
    return (int) question.number("limit", 1, ServiceReports.MAX_PAGE, 100);
  }
}
