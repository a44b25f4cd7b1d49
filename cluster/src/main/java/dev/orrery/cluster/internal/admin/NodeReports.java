package dev.orrery.cluster.internal.admin;

import dev.orrery.Reason;
import dev.orrery.cluster.internal.link.LinkStats;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.placement.PlacementView;
import dev.orrery.cluster.internal.placement.PlacementView.UnitView;
import dev.orrery.internal.message.DeadLetters;
import dev.orrery.internal.message.Undelivered;
import dev.orrery.internal.node.Parts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the API says of this node as a whole. The records are its JSON. */
final class NodeReports {
  private static final Logger LOG = LoggerFactory.getLogger(Api.class);
  private static final int MAX_TEXT = 2000;
  private static final int DEAD_LETTERS_IN_SUMMARY = 12;
  private static final int DRAIN_WAIT_SECONDS = 2;

  record MemberRow(String name, String address, List<String> roles, String status, boolean self) {}

  record DeadLetterRow(
      String node,
      String time,
      Reason reason,
      String message,
      String recipient,
      boolean mayHaveArrived,
      String detail) {}

  record DeadLetterReport(Map<Reason, Long> counts, List<DeadLetterRow> recent) {}

  record LinkRow(
      String member,
      String state,
      long messagesSent,
      long bytesSent,
      long resends,
      long queuedBytes) {}

  /** The clock is this node's own, for turning totals into rates. */
  record Summary(
      long clockMillis,
      @Nullable String notReady,
      long services,
      long backlog,
      long handled,
      int stuck,
      long deadLetters,
      List<LinkRow> links,
      List<ServiceReports.Row> busiest,
      List<DeadLetterRow> recentDeadLetters) {}

  /** A singleton, or a type of entity with the holder of each shard; null where there is none. */
  record Hosted(String name, boolean singleton, List<@Nullable String> holders) {}

  record Shards(
      List<String> voters, List<String> absentVoters, List<String> problems, List<Hosted> hosted) {}

  private record Family(String name, int shards) {}

  record Drained(String node, boolean drained) {}

  private final ClusterNode cluster;
  private final Parts parts;
  private final Census.Latest census;
  private final ServiceReports services;

  NodeReports(ClusterNode cluster, Census.Latest census, ServiceReports services) {
    this.cluster = cluster;
    this.parts = cluster.node().parts();
    this.census = census;
    this.services = services;
  }

  List<MemberRow> members() {
    Set<String> leaving =
        Stream.concat(
                Stream.of(cluster.links().self()),
                cluster.links().stats().stream().map(LinkStats::member))
            .filter(cluster::isLeaving)
            .map(profile -> profile.name() + " " + profile.address())
            .collect(Collectors.toSet());
    return cluster.members().stream()
        .map(
            member ->
                new MemberRow(
                    member.name(),
                    member.address(),
                    member.roles().stream().sorted().toList(),
                    leaving.contains(member.name() + " " + member.address()) ? "leaving" : "up",
                    member.equals(cluster.self())))
        .toList();
  }

  DeadLetterReport deadLetters() {
    DeadLetters letters = parts.post.deadLetters();
    Map<Reason, Long> counts = new EnumMap<>(Reason.class);
    Arrays.stream(Reason.values()).forEach(reason -> counts.put(reason, letters.count(reason)));
    return new DeadLetterReport(counts, letters.recent().stream().map(this::row).toList());
  }

  Shards shards() {
    PlacementView view = cluster.placement();
    Map<Family, List<UnitView>> families =
        view.units().stream()
            .collect(
                Collectors.groupingBy(
                    unit -> new Family(unit.name(), unit.shards()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<Hosted> hosted = families.values().stream().map(NodeReports::hosted).toList();
    return new Shards(view.voters(), view.absentVoters(), view.problems(), hosted);
  }

  Summary summary() {
    Census now = census.get();
    DeadLetterReport letters = deadLetters();
    return new Summary(
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime()),
        cluster.notReady().orElse(null),
        now.services(),
        now.backlog(),
        parts.turns.handled(),
        cluster.node().stuck().size(),
        letters.counts().values().stream().mapToLong(Long::longValue).sum(),
        cluster.links().stats().stream().map(NodeReports::row).toList(),
        now.busiest().stream().map(services::row).toList(),
        letters.recent().stream().limit(DEAD_LETTERS_IN_SUMMARY).toList());
  }

  /** Begins the drain, or looks how far it is. */
  Drained drain() {
    if (!cluster.links().isLeaving()) {
      LOG.warn("Draining node {}, as the console asks", cluster.node().name());
    }
    return new Drained(
        cluster.node().name(),
        cluster
            .drain()
            .thenApply(done -> true)
            .toCompletableFuture()
            .completeOnTimeout(false, DRAIN_WAIT_SECONDS, TimeUnit.SECONDS)
            .join());
  }

  private DeadLetterRow row(Undelivered letter) {
    return new DeadLetterRow(
        cluster.node().name(),
        letter.time().toString(),
        letter.reason(),
        letter.type(),
        clip(letter.recipient()),
        letter.mayHaveArrived(),
        clip(letter.detail()));
  }

  private static Hosted hosted(List<UnitView> units) {
    List<@Nullable String> holders = new ArrayList<>();
    units.forEach(unit -> holders.add(unit.holder().orElse(null)));
    return new Hosted(units.getFirst().name(), units.getFirst().shards() == 0, holders);
  }

  private static LinkRow row(LinkStats link) {
    return new LinkRow(
        link.member().name(),
        link.state().name().toLowerCase(Locale.ROOT),
        link.messagesSent(),
        link.bytesSent(),
        link.resends(),
        link.queuedBytes());
  }

  private static String clip(String text) {
    return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
  }
}
