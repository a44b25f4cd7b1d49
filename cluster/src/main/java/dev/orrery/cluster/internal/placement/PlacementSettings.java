package dev.orrery.cluster.internal.placement;

import com.typesafe.config.Config;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.settings.Settings;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The settings of placement, which reference.conf explains, and this node's part under them.
 *
 * @param seat this node's place among the voters, or {@link Terms#NO_SEAT}
 * @param waitNanos how long this node grants nothing after it starts
 */
record PlacementSettings(
    Terms terms, int seat, long waitNanos, Times times, long markerNanos, long drainNanos) {
  private static final String VOTERS = "orrery.cluster.voters";
  private static final Duration LONGEST = Duration.ofHours(1);

  /** Reads a config that has its defaults. It may block on DNS, to learn which voter this is. */
  static PlacementSettings from(Config config, ClusterSettings cluster, Profile self) {
    List<String> voters = voters(config);
    boolean lone = voters.isEmpty() && cluster.seeds().isEmpty() && cluster.dns().isEmpty();
    if (voters.isEmpty()) {
      List<Endpoint> seeds = lone ? List.of(self.address()) : cluster.seeds();
      voters = seeds.stream().map(PlacementSettings::spell).toList();
    }
    Terms terms = new Terms(voters, times(config).leaseNanos());
    // A voter waits out its predecessor's grants. One known by a port that was just picked has
    // none.
    boolean first = lone && cluster.bind().getPort() == 0 && cluster.advertised().port() == 0;
    return of(config, terms, seat(terms.voters(), self), first ? 0 : terms.grantNanos());
  }

  /**
   * Every node with an arbiter claims a seat in its offer, so that no node with a list ignores it.
   */
  static PlacementSettings withArbiter(Config config) {
    return of(config, Terms.ARBITER, 0, 0);
  }

  private static PlacementSettings of(Config config, Terms terms, int seat, long waitNanos) {
    return new PlacementSettings(
        terms,
        seat,
        waitNanos,
        times(config),
        nanos(config, "orrery.cluster.placement.marker-timeout"),
        nanos(config, "orrery.cluster.placement.drain-timeout"));
  }

  private static Times times(Config config) {
    return new Times(
        atLeast(config, "orrery.cluster.placement.quick-lease", 500),
        atLeast(config, "orrery.cluster.placement.lease", 1000),
        atLeast(config, "orrery.cluster.placement.silence", 1000),
        atLeast(config, "orrery.cluster.placement.permit", 3000));
  }

  private static long atLeast(Config config, String path, long millis) {
    long nanos = nanos(config, path);
    if (nanos < Duration.ofMillis(millis).toNanos()) {
      String least = millis < 1000 ? millis + "ms" : millis / 1000 + "s";
      throw Settings.refuse(config, path, "must be at least " + least);
    }
    return nanos;
  }

  boolean hasArbiter() {
    return terms.equals(Terms.ARBITER);
  }

  /** How long a leaving node waits for successors: a hand-over, or a take-over after a crash. */
  long leaveNanos() {
    return markerNanos + drainNanos + times.grant(false);
  }

  private static List<String> voters(Config config) {
    List<String> given = config.getStringList(VOTERS).stream().map(String::strip).toList();
    if (given.contains("")) {
      throw Settings.refuse(config, VOTERS, "must name nodes");
    }
    try {
      return given.stream().map(it -> isAddress(it) ? spell(Endpoint.parse(it)) : it).toList();
    } catch (IllegalArgumentException e) {
      throw Settings.refuse(config, VOTERS, "must be names, or \"host:port\" with a valid port");
    }
  }

  private static boolean isAddress(String voter) {
    return voter.contains(":");
  }

  /** Lists are compared as text, and these two are the usual ways to write one address. */
  private static String spell(Endpoint address) {
    return address.host().equals("localhost") ? "127.0.0.1:" + address.port() : address.toString();
  }

  private static int seat(List<String> voters, Profile self) {
    int seat = Math.max(voters.indexOf(self.name()), voters.indexOf(spell(self.address())));
    if (seat >= 0) {
      return seat;
    }
    return IntStream.range(0, voters.size())
        .filter(i -> isAddress(voters.get(i)) && leadsTo(Endpoint.parse(voters.get(i)), self))
        .findFirst()
        .orElse(Terms.NO_SEAT);
  }

  private static boolean leadsTo(Endpoint voter, Profile self) {
    if (voter.port() != self.address().port()) {
      return false;
    }
    List<InetSocketAddress> own = self.address().resolve();
    return !Collections.disjoint(voter.resolve(), own);
  }

  private static long nanos(Config config, String path) {
    Duration value = Settings.positive(config, path);
    if (value.compareTo(LONGEST) > 0) {
      throw Settings.refuse(config, path, "must be at most 1h");
    }
    return value.toNanos();
  }
}
