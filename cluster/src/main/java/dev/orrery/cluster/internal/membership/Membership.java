package dev.orrery.cluster.internal.membership;

import com.hazelcast.cluster.Cluster;
import com.hazelcast.cluster.Member;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.OutOfMemoryErrorDispatcher;
import dev.orrery.cluster.internal.arbiter.Contacts;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.address.NodeId;
import java.security.Security;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * This node's Hazelcast member. A profile travels as member attributes, which outlast a merge where
 * Hazelcast's own UUID does not. Any thread may call, and only starting and closing block.
 */
public final class Membership implements AutoCloseable {
  private static final String VERTX_ID = "__vertx.nodeId";
  private static final String NAME = "orrery.name";
  private static final String INCARNATION = "orrery.incarnation";
  private static final String HOST = "orrery.host";
  private static final String BUS = "orrery.bus";
  private static final String ROLE_PREFIX = "orrery.role.";

  /** Hazelcast's list, which it replaces at each change, and what was read from it. */
  private record View(Set<Member> members, List<Profile> profiles) {}

  private final HazelcastInstance hazelcast;
  private final Cluster cluster;
  private final Profile self;
  private final int errorsBefore = errors();
  private volatile View view = new View(Set.of(), List.of());

  private Membership(HazelcastInstance hazelcast) {
    this.hazelcast = hazelcast;
    this.cluster = hazelcast.getCluster();
    this.self = profile(cluster.getLocalMember()).orElseThrow();
  }

  /**
   * Shortens the JDK's DNS caches if members are found by name, unless the application has set
   * them. They hold hits for 30 s, so nodes that start together, or return on new addresses, would
   * stay apart that long. The JDK reads these at its first look-up.
   */
  public static void shortenDnsCaches(com.typesafe.config.Config config) {
    if (ClusterSettings.findsMembersByName(config)
        && Security.getProperty("networkaddress.cache.ttl") == null) {
      Security.setProperty("networkaddress.cache.ttl", "1");
      Security.setProperty("networkaddress.cache.negative.ttl", "1");
    }
  }

  /** Joins whoever answers now, or else begins alone and merges later. */
  public static Membership join(
      NodeId id, Endpoint bus, ClusterSettings settings, Optional<Contacts> contacts) {
    HazelcastLog.install();
    Config config = HazelcastSetup.of(settings, contacts);
    var attributes =
        config
            .getMemberAttributeConfig()
            .setAttribute(VERTX_ID, vertxId(id))
            .setAttribute(NAME, id.name())
            .setAttribute(INCARNATION, Long.toString(id.incarnation()))
            .setAttribute(HOST, settings.advertised().host())
            .setAttribute(BUS, bus.toString());
    settings.roles().forEach(role -> attributes.setAttribute(ROLE_PREFIX + role, ""));
    try {
      return new Membership(
          Hazelcast.newHazelcastInstance(config.setInstanceName("orrery-" + vertxId(id))));
    } catch (IllegalStateException e) {
      throw new IllegalStateException(
          ("Node %s could not join: %s accepted a connection but did not admit it within"
                  + " orrery.cluster.join-timeout. Check that this is a member port, and not a"
                  + " bus port, and that the members can dial %s")
              .formatted(
                  id,
                  contacts.isPresent()
                      ? "an address in the arbiter's record"
                      : settings.dns().map(Object::toString).orElse("one of " + settings.seeds()),
                  settings.advertised().host()),
          e);
    }
  }

  /** What Vert.x calls that node. */
  public static String vertxId(NodeId id) {
    return id.name() + "-" + Long.toHexString(id.incarnation());
  }

  public Profile self() {
    return self;
  }

  /** All members, the oldest first. It is the same list until the membership changes. */
  @SuppressWarnings("ReferenceEquality") // Called at each tick; a false change only costs time.
  public List<Profile> members() {
    Set<Member> members = cluster.getMembers();
    View known = view;
    if (known.members != members) {
      known = new View(members, members.stream().flatMap(m -> profile(m).stream()).toList());
      view = known;
    }
    return known.profiles;
  }

  /** False once closed, or after an error that may have ended a thread or task of Hazelcast's. */
  public boolean isRunning() {
    return hazelcast.getLifecycleService().isRunning() && errors() == errorsBefore;
  }

  /**
   * Hazelcast shuts down only if the heap is still full when it looks. Otherwise it runs on without
   * the thread that met the error, which may be the one that reads its sockets.
   */
  private static int errors() {
    return OutOfMemoryErrorDispatcher.getOutOfMemoryErrorCount() + HazelcastLog.lostTasks();
  }

  /** The instance that Vert.x shares. */
  public HazelcastInstance hazelcast() {
    return hazelcast;
  }

  /** Ends the member without a word to the others, and without waiting for any. */
  public void terminate() {
    hazelcast.getLifecycleService().terminate();
  }

  @Override
  public void close() {
    hazelcast.shutdown();
  }

  private static Optional<Profile> profile(Member member) {
    try {
      return Optional.of(
          new Profile(
              new NodeId(attribute(member, NAME), Long.parseLong(attribute(member, INCARNATION))),
              new Endpoint(attribute(member, HOST), member.getAddress().getPort()),
              Endpoint.parse(attribute(member, BUS)),
              member.getAttributes().keySet().stream()
                  .filter(key -> key.startsWith(ROLE_PREFIX))
                  .map(key -> key.substring(ROLE_PREFIX.length()))
                  .collect(Collectors.toSet())));
    } catch (IllegalArgumentException notAnOrreryNode) {
      return Optional.empty();
    }
  }

  private static String attribute(Member member, String key) {
    return Objects.requireNonNullElse(member.getAttribute(key), "");
  }
}
