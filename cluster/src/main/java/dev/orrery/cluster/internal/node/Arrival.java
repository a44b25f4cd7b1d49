package dev.orrery.cluster.internal.node;

import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The wait at the end of joining. Only members that were there before are waited for, so a broken
 * newcomer never makes a sound node fail.
 */
final class Arrival {
  private static final Logger LOG = LoggerFactory.getLogger(Arrival.class);
  private static final Duration POLL = Duration.ofMillis(5);

  private final ClusterSettings settings;
  private final Fabric fabric;
  private final MemberList memberList;
  private final Profile self;

  Arrival(ClusterSettings settings, Fabric fabric, MemberList memberList) {
    this.settings = settings;
    this.fabric = fabric;
    this.memberList = memberList;
    this.self = fabric.links().self();
  }

  /**
   * Blocks until the older members are up; after the failure timeout, one of them is enough.
   *
   * @throws IllegalStateException saying what did not answer, after the join timeout
   */
  void await() {
    boolean mayBeAlone = settings.seeds().isEmpty() || fabric.arbiter().isPresent() || isSeed();
    long startNanos = fabric.machine().nanoTime();
    while (true) {
      Duration waited = Duration.ofNanos(fabric.machine().nanoTime() - startNanos);
      boolean late = waited.compareTo(settings.joinTimeout()) >= 0;
      List<Profile> missing =
          fabric.members().stream()
              .takeWhile(member -> !member.equals(self))
              .filter(member -> !memberList.isUp(member))
              .toList();
      boolean accompanied = memberList.members().size() > 1;
      boolean patient = !late && waited.compareTo(settings.link().failureTimeout()) < 0;
      if (missing.isEmpty() ? accompanied || mayBeAlone : accompanied && !patient) {
        report();
        return;
      }
      if (late) {
        throw new IllegalStateException(missing.isEmpty() ? noSeed() : noLink(missing));
      }
      pause();
    }
  }

  private boolean isSeed() {
    List<InetSocketAddress> own = self.address().resolve();
    return settings.seeds().stream()
        .flatMap(seed -> seed.resolve().stream())
        .anyMatch(own::contains);
  }

  private void report() {
    LOG.info(
        "Node {} has joined cluster \"{}\" at {}, with its bus at {}{}",
        self.name(),
        settings.link().clusterName(),
        self.address(),
        self.bus(),
        settings.tls().isPresent() ? " under mutual TLS" : "");
    if (settings.seeds().size() > 1 && fabric.members().size() == 1) {
      LOG.info(
          "Node {} is alone, as no other seed of {} answers yet. It keeps trying",
          self.name(),
          settings.seeds());
    }
  }

  private String noSeed() {
    return ("Node %s reached no seed of %s in %d s. Start one, or check orrery.cluster.seeds and"
            + " that its orrery.cluster.name is \"%s\" too")
        .formatted(
            self.name(),
            settings.seeds(),
            settings.joinTimeout().toSeconds(),
            settings.link().clusterName());
  }

  private String noLink(List<Profile> missing) {
    return ("Node %s found the cluster, but in %d s had no link to %s. They must reach its bus at"
            + " %s (orrery.cluster.host, .bus-port, .public-host, .public-bus-port), it must reach"
            + " theirs at %s, and all need the same wire version and CA (orrery.cluster.tls, which"
            + " is %s here)")
        .formatted(
            self.name(),
            settings.joinTimeout().toSeconds(),
            missing.stream().map(Profile::name).toList(),
            self.bus(),
            missing.stream().map(this::describeBus).toList(),
            settings.tls().isPresent() ? "on" : "off");
  }

  private String describeBus(Profile member) {
    return member.bus() + fabric.trouble(member).map(cause -> " (" + cause + ")").orElse("");
  }

  private void pause() {
    fabric.machine().park("links to the older members", POLL.toNanos());
    if (Thread.currentThread().isInterrupted()) {
      throw new IllegalStateException("Node " + self.name() + " was interrupted while joining");
    }
  }
}
