package dev.orrery.drills;

import static dev.orrery.drills.Children.TETHER;
import static dev.orrery.drills.Children.join;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import dev.orrery.examples.siblings.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The processes and the network of one drill, which end when it is closed or this JVM dies. Each
 * node's settings, log and dialogue are kept in {@link #directory}. For one thread at a time.
 */
public final class Lab implements AutoCloseable {
  private record Site(String host, int port, int busPort) {}

  private final Children children = new Children();
  private final Map<String, Site> sites = new HashMap<>();
  private final Map<String, Integer> runs = new HashMap<>();
  private final Set<Integer> promisedPorts = new HashSet<>();
  private final List<String> seeds;
  private final Path directory;
  private Network network;

  private Lab(String name, String... seeds) {
    Children.require(name, "Linux and util-linux", () -> Children.run(join(TETHER, "true"), ""));
    this.seeds = List.of(seeds);
    directory = Path.of("target", "drills", name).toAbsolutePath();
    try (Stream<Path> earlier = Files.walk(Files.createDirectories(directory))) {
      for (Path path : earlier.skip(1).toList().reversed()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Nodes on this machine's loopback. It needs no privilege, and has no {@link #network}. */
  public static Lab loopback(String name, String... seeds) {
    return new Lab(name, seeds);
  }

  /** A namespace for each node. Where that cannot be done, this skips the drill and says why. */
  public static Lab isolated(String name, String... seeds) {
    Lab lab = new Lab(name, seeds);
    try {
      Children.require(
          name, "root, iproute2 and nftables", () -> lab.network = new Network(lab.children));
      return lab;
    } catch (RuntimeException skipped) {
      lab.close();
      throw skipped;
    }
  }

  /** Where to inject network faults. */
  public Network network() {
    return Objects.requireNonNull(network, "Only Lab.isolated has a network to break");
  }

  /** An empty folder at first, which every node can read and write. */
  public Path directory() {
    return directory;
  }

  /** The "host:port" of a node, as a list of seeds or voters names it. */
  public String address(String node) {
    return site(node).host() + ":" + site(node).port();
  }

  /** A free port on the loopback, and none that this lab has promised to a node yet to bind it. */
  public int freePort() {
    while (true) {
      int port = Loopback.freePorts(1).getFirst();
      if (promisedPorts.add(port)) {
        return port;
      }
    }
  }

  /**
   * Starts a node and does not wait for it. {@code Cluster.join()} finds its name, address and
   * seeds. It need not be a seed, and a name that was used before gets the same address.
   */
  public NodeProcess start(String node, Launch launch) {
    String run = node + "-" + runs.merge(node, 1, Integer::sum);
    Path configFile = directory.resolve(run + ".conf");
    Path log = directory.resolve(run + ".log");
    List<String> command = new ArrayList<>();
    if (network != null) {
      command.addAll(network.namespace(node).enter());
    }
    command.addAll(TETHER);
    command.addAll(launch.command(configFile));
    try {
      Config config = ConfigFactory.parseString(launch.hocon()).withFallback(settings(node));
      Files.writeString(configFile, config.root().render(ConfigRenderOptions.concise()));
      Process process = children.start(new ProcessBuilder(command).redirectError(log.toFile()));
      return new NodeProcess(node, run, process, log, directory.resolve(run + ".out"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts these nodes at once, and waits until each is ready. */
  public List<NodeProcess> startAll(Launch launch, String... nodes) {
    List<NodeProcess> started = Stream.of(nodes).map(node -> start(node, launch)).toList();
    started.forEach(NodeProcess::awaitReady);
    return started;
  }

  /** The address at which every node reaches a {@link #startServer server}, partitioned or not. */
  public String serverHost() {
    return network == null ? "127.0.0.1" : Network.HUB_ADDRESS;
  }

  /**
   * Starts a program, such as a database, that can listen on {@link #serverHost}. It must stay in
   * the foreground. It runs as {@code user}, which only root can make another than its own.
   */
  public Process startServer(String name, String user, String... program) {
    List<String> command = new ArrayList<>(network == null ? List.of() : network.hub().enter());
    command.addAll(join(TETHER, "--reuid", user));
    command.addAll(List.of(program));
    return children.start(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve(name + ".log").toFile()));
  }

  private Config settings(String node) {
    Site site = site(node);
    return ConfigFactory.parseMap(
        Map.of(
            "orrery.node.name", node,
            "orrery.cluster.host", site.host(),
            "orrery.cluster.port", site.port(),
            "orrery.cluster.bus-port", site.busPort(),
            "orrery.cluster.seeds", seeds.stream().map(this::address).toList(),
            "orrery.cluster.allow-plaintext", network != null));
  }

  private Site site(String node) {
    return sites.computeIfAbsent(
        node,
        unused -> {
          if (network != null) {
            return new Site(network.address(node), Network.MEMBER_PORT, Network.BUS_PORT);
          }
          return new Site("127.0.0.1", freePort(), freePort());
        });
  }

  @Override
  public void close() {
    children.close();
  }
}
