package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.history.Event;
import dev.orrery.cluster.internal.link.LinkStats;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.sampling.Census;
import dev.orrery.cluster.internal.sampling.Sampler;
import dev.orrery.cluster.internal.settings.Tls;
import dev.orrery.internal.registry.Resident;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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
  private static final int DEAD_LETTERS_IN_SUMMARY = 12;
  private static final int STUCK_IN_SUMMARY = 16;
  private static final int DRAIN_WAIT_SECONDS = 2;
  private static final Duration EXPIRY_NOTICE = Duration.ofDays(7);

  record MemberRow(String name, String address, List<String> roles, String status, boolean self) {}

  record LinkRow(
      String member,
      String state,
      long messagesSent,
      long bytesSent,
      long resends,
      long queuedBytes) {
    boolean broken() {
      return state.equals("down") || state.equals("connecting");
    }
  }

  /**
   * @param clockMillis this node's own, for turning totals into rates
   * @param problems those that the other fields do not show; null from 0.1.0
   */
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
      List<DeadLetterReports.Row> recentDeadLetters,
      @Nullable List<Problem> problems) {}

  record Drained(String node, boolean drained) {}

  private final ClusterNode cluster;
  private final Sampler sampler;
  private final ServiceReports services;
  private final DeadLetterReports deadLetters;
  private final PlacementReports placement;
  private final JournalReports journals;

  NodeReports(
      ClusterNode cluster,
      Sampler sampler,
      ServiceReports services,
      DeadLetterReports deadLetters,
      PlacementReports placement,
      JournalReports journals) {
    this.cluster = cluster;
    this.sampler = sampler;
    this.services = services;
    this.deadLetters = deadLetters;
    this.placement = placement;
    this.journals = journals;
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

  Summary summary() {
    Census census = sampler.census();
    DeadLetterReports.Report letters = deadLetters.report();
    List<Resident<?>> stuck = services.stuck();
    List<Problem> problems = new ArrayList<>(placement.ownProblems());
    failures().ifPresent(problems::add);
    problems.addAll(journals.problems(System.currentTimeMillis()));
    cluster.tls().ifPresent(tls -> problems.addAll(expiries(tls)));
    Set<String> reasons = new HashSet<>();
    return new Summary(
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime()),
        cluster.whyNotReady().orElse(null),
        census.services(),
        census.backlog(),
        cluster.node().turns().handled(),
        cluster.node().stuck().size(),
        letters.counts().values().stream().mapToLong(Long::longValue).sum(),
        cluster.links().stats().stream().map(NodeReports::row).toList(),
        Stream.concat(stuck.stream().limit(STUCK_IN_SUMMARY), census.busiest().stream())
            .distinct()
            .map(services::row)
            .sorted(ServiceReports.Row.WORST)
            .toList(),
        // The latest of each reason, so that a flood of one does not hide another.
        letters.recent().stream()
            .filter(letter -> reasons.add(letter.reason()))
            .limit(DEAD_LETTERS_IN_SUMMARY)
            .toList(),
        problems);
  }

  /** The backlog past which the monitor warns. */
  int reportedBacklog() {
    return cluster.node().settings().reportedBacklog();
  }

  /** Begins the drain, or looks how far it is. */
  Drained drain() {
    String name = cluster.node().name();
    if (!cluster.links().isLeaving()) {
      LOG.warn("Draining node {}, as the console asks", name);
      cluster.events().add(Event.Kind.OPERATOR, name, "it was drained through the admin port");
    }
    return new Drained(
        name,
        cluster
            .drain()
            .thenApply(done -> true)
            .toCompletableFuture()
            .completeOnTimeout(false, DRAIN_WAIT_SECONDS, TimeUnit.SECONDS)
            .join());
  }

  private Optional<Problem> failures() {
    Instant since = Instant.now().minus(Diagnosis.LATELY);
    return cluster.events().recent().stream()
        .takeWhile(event -> event.lastTime().isAfter(since))
        .filter(event -> event.kind() == Event.Kind.RESTARTED || event.kind() == Event.Kind.FAILED)
        .findFirst()
        .map(
            event ->
                Problem.Kind.FAILURES.on(
                    cluster.node().name(),
                    "A service failed in the last minute. The latest was %s: %s"
                        .formatted(event.subject(), event.cause())));
  }

  private List<Problem> expiries(Tls tls) {
    Instant soon = Instant.now().plus(EXPIRY_NOTICE);
    return Stream.of(
            Map.entry("certificate", tls.expiry()), Map.entry("CA", tls.caExpiry().orElseThrow()))
        .filter(expiry -> expiry.getValue().isBefore(soon))
        .map(
            expiry ->
                "The bus's %s is valid only until %s. Past that, no link can connect."
                    .formatted(expiry.getKey(), expiry.getValue()))
        .map(text -> Problem.Kind.CERTIFICATE.on(cluster.node().name(), text))
        .toList();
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
}
