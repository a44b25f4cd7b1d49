package dev.orrery.benchmarks.measure;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** Where the processes of a remote workload listen. */
public final class Ports {
  /** The only address that anything binds to. */
  public static final String HOST = "127.0.0.1";

  private Ports() {}

  /** Distinct free ports, from below the range that outgoing connections draw from. */
  public static List<Integer> free(int count) {
    List<Integer> ports = new ArrayList<>();
    int first = 10_000 + (int) (ProcessHandle.current().pid() % 1000) * 20;
    for (int port = first; ports.size() < count; port++) {
      try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        ports.add(probe.getLocalPort());
      } catch (IOException ignored) {
        // Taken; try the next.
      }
    }
    return ports;
  }
}
