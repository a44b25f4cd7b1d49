package dev.orrery.cluster.internal.admin;

import static dev.orrery.cluster.internal.admin.Problem.plural;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.orrery.cluster.internal.admin.Problem.Kind;
import dev.orrery.cluster.internal.admin.ServiceReports.Detail;
import dev.orrery.cluster.internal.admin.ServiceReports.Row;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.placement.PlacementView;
import dev.orrery.cluster.internal.placement.PlacementView.CharterView;
import dev.orrery.cluster.internal.placement.PlacementView.UnitView;
import dev.orrery.cluster.internal.placement.UnitState;
import dev.orrery.internal.address.Hashing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the API says of singletons and shards, as this node sees them. The records are its JSON. */
final class PlacementReports {
  /** The other states of a unit that is here and does not serve are steps of a hand-over. */
  private static final Set<UnitState> ALARMING =
      EnumSet.of(UnitState.SUSPENDED, UnitState.STUCK, UnitState.LAPSED);

  /** A singleton, or a type of entity with the holder of each shard; null where there is none. */
  record Hosted(String name, boolean singleton, List<@Nullable String> holders) {}

  /** Units that are vacant, or that are here and do not serve, for one reason. */
  record Unhosted(String name, boolean singleton, List<Integer> shards, String state, String why) {
    String inWords() {
      String what =
          singleton ? "The singleton " + name : plural(shards.size(), "shard") + " of " + name;
      return "%s %s %s: %s.".formatted(what, shards.size() == 1 ? "is" : "are", state, why);
    }
  }

  /**
   * @param next the voters to be, during a change
   */
  record Charter(
      long epoch, List<String> next, boolean challenged, @Nullable String arbiterProblem) {}

  /**
   * @param unhosted null from 0.1.0
   * @param charter null with a list of voters
   */
  record Shards(
      List<String> voters,
      List<String> absentVoters,
      List<String> problems,
      List<Hosted> hosted,
      @Nullable List<Unhosted> unhosted,
      @Nullable Charter charter) {}

  /**
   * @param why why its messages wait; empty if they do not
   * @param service null unless it is running
   */
  record Whereabouts(
      String type,
      String id,
      int shard,
      int shards,
      @Nullable String holder,
      String why,
      @Nullable Row service) {}

  private final ClusterNode cluster;
  private final Members members;

  PlacementReports(ClusterNode cluster, Members members) {
    this.cluster = cluster;
    this.members = members;
  }

  Shards shards() {
    PlacementView view = cluster.placement();
    return new Shards(
        view.voters(),
        view.absentVoters(),
        view.problems(),
        groups(view.units().stream(), unit -> List.of(unit.name(), unit.shards())).stream()
            .map(PlacementReports::hosted)
            .toList(),
        unhosted(view.units().stream()),
        view.charter()
            .map(
                it ->
                    new Charter(
                        it.epoch(), it.next(), it.challenged(), it.arbiterProblem().orElse(null)))
            .orElse(null));
  }

  /** What every member sees alike. */
  List<Problem> clusterProblems() {
    PlacementView view = cluster.placement();
    List<Problem> problems = new ArrayList<>();
    unhosted(view.units().stream().filter(unit -> unit.state() == UnitState.VACANT))
        .forEach(units -> problems.add(Kind.UNHOSTED.on(members.self(), units.inWords())));
    if (!view.absentVoters().isEmpty() && !view.units().isEmpty()) {
      String text =
          "Of %s, %s cannot be reached. Hosting stops without a majority."
              .formatted(
                  plural(view.voters().size(), "voter"), String.join(", ", view.absentVoters()));
      problems.add(Kind.VOTERS.on(members.self(), text));
    }
    return problems;
  }

  /** What only this node knows. */
  List<Problem> ownProblems() {
    PlacementView view = cluster.placement();
    List<Problem> problems = new ArrayList<>();
    String self = members.self();
    view.problems()
        .forEach(why -> problems.add(Kind.CANNOT_HOST.on(self, "Cannot host: " + why + ".")));
    unhosted(view.units().stream().filter(unit -> ALARMING.contains(unit.state())))
        .forEach(units -> problems.add(Kind.UNHOSTED.on(self, units.inWords())));
    view.charter()
        .flatMap(CharterView::arbiterProblem)
        .map(why -> "The arbiter fails, which suspends hosting if it lasts: " + why + ".")
        .ifPresent(text -> problems.add(Kind.VOTERS.on(self, text)));
    return problems;
  }

  Whereabouts locate(Question question) {
    String type = question.text("type").orElse("");
    String id = question.text("id").orElse("");
    if (type.isEmpty() || id.isEmpty()) {
      throw new Refusal(400, "Give the entity's type and its id");
    }
    List<UnitView> units = cluster.placement().units();
    return locate(units, type, id)
        .orElseThrow(
            () ->
                new Refusal(
                    404,
                    "No node hosts entities of type %s; there are %s"
                        .formatted(type, entityTypes(units).toList())));
  }

  /** Where the entity of that name lives, if the name is a hosted type, a slash and an id. */
  Optional<Whereabouts> locate(String name) {
    List<UnitView> units = cluster.placement().units();
    return entityTypes(units)
        .filter(type -> name.startsWith(type + "/") && name.length() > type.length() + 1)
        .max(Comparator.comparing(String::length))
        .flatMap(type -> locate(units, type, name.substring(type.length() + 1)));
  }

  /** Members may disagree on a type's number of shards; then the one that is held counts. */
  private Optional<Whereabouts> locate(List<UnitView> units, String type, String id) {
    return units.stream()
        .filter(unit -> unit.name().equals(type) && unit.shards() > 0)
        .filter(unit -> unit.shard() == Hashing.shardOf(id, unit.shards()))
        .max(Comparator.comparing(unit -> unit.holder().isPresent()))
        .map(unit -> whereabouts(unit, id));
  }

  private Whereabouts whereabouts(UnitView unit, String id) {
    String holder = unit.holder().orElse(null);
    String why = unit.why();
    Row service = null;
    if (holder != null) {
      Answer answer =
          members.ask(holder, new Question(Topic.SERVICE, Map.of("name", unit.name() + "/" + id)));
      if (answer.status() == 200) {
        service = answer.read(Detail.class).service();
      }
      if (answer.status() != 200 && answer.status() != 404) {
        why = answer.reasonOf(holder);
      } else if (!holder.equals(members.self())) {
        why = whyAt(holder, unit);
      }
    }
    return new Whereabouts(unit.name(), id, unit.shard(), unit.shards(), holder, why, service);
  }

  /** Only its holder knows that a unit is suspended, or on its way elsewhere. */
  private String whyAt(String holder, UnitView unit) {
    return members
        .survey(List.of(holder), Question.of(Topic.SHARDS))
        .read(Shards.class)
        .values()
        .stream()
        .flatMap(theirs -> Stream.ofNullable(theirs.unhosted()).flatMap(List::stream))
        .filter(units -> units.name().equals(unit.name()) && units.shards().contains(unit.shard()))
        .map(Unhosted::why)
        .findFirst()
        .orElse("");
  }

  private static Stream<String> entityTypes(List<UnitView> units) {
    return units.stream().filter(unit -> unit.shards() > 0).map(UnitView::name).distinct();
  }

  private static List<Unhosted> unhosted(Stream<UnitView> units) {
    return groups(
            units.filter(unit -> !unit.why().isEmpty()),
            unit -> List.of(unit.name(), unit.shards(), unit.state(), unit.why()))
        .stream()
        .map(
            alike ->
                new Unhosted(
                    alike.getFirst().name(),
                    alike.getFirst().shards() == 0,
                    alike.stream().map(UnitView::shard).toList(),
                    alike.getFirst().state().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                    alike.getFirst().why()))
        .toList();
  }

  private static Collection<List<UnitView>> groups(
      Stream<UnitView> units, Function<UnitView, Object> likeness) {
    return units.collect(groupingBy(likeness, LinkedHashMap::new, toList())).values();
  }

  private static Hosted hosted(List<UnitView> units) {
    List<@Nullable String> holders = new ArrayList<>();
    units.forEach(unit -> holders.add(unit.holder().orElse(null)));
    return new Hosted(units.getFirst().name(), units.getFirst().shards() == 0, holders);
  }
}
