package dev.orrery.examples.siblings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Settings for a cluster on this machine. Any thread may call these methods. */
public final class Loopback {
  private static final String HOST = "127.0.0.1";

  // Below the range that outgoing connections draw from, or one could take a port before its node.
  private static final int FIRST_PORT = 10_000;
  private static final int LAST_PORT = 32_000;

  private Loopback() {}

  /** The settings of one node per name, on free ports. Every node is a seed, and so a voter. */
  public static List<Config> cluster(String... names) {
    List<Integer> ports = freePorts(2 * names.length);
    List<String> seeds = ports.stream().limit(names.length).map(p -> HOST + ":" + p).toList();
    List<Config> nodes = new ArrayList<>();
    for (int i = 0; i < names.length; i++) {
      nodes.add(
          ConfigFactory.parseMap(
              Map.of(
                  "orrery.node.name",
                  names[i],
                  "orrery.cluster.host",
                  HOST,
                  "orrery.cluster.port",
                  ports.get(i),
                  "orrery.cluster.bus-port",
                  ports.get(names.length + i),
                  "orrery.cluster.seeds",
                  seeds)));
    }
    return List.copyOf(nodes);
  }

  /**
   * Distinct ports that are free now.
   *
   * @throws IllegalStateException if there are not that many
   */
  public static List<Integer> freePorts(int count) {
    List<Integer> ports =
        ThreadLocalRandom.current()
            .ints(LAST_PORT - FIRST_PORT, FIRST_PORT, LAST_PORT)
            .distinct()
            .filter(Loopback::isFree)
            .limit(count)
            .boxed()
            .toList();
    if (ports.size() < count) {
      throw new IllegalStateException("Could not find " + count + " free ports on " + HOST);
    }
    return ports;
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
