package dev.orrery.examples.chat;

import com.typesafe.config.Config;
import dev.orrery.cluster.Cluster;
import dev.orrery.examples.siblings.Loopback;
import dev.orrery.examples.siblings.Siblings;
import java.io.IOException;
import java.util.List;

/** Runs two chat nodes, each in its own JVM, until Ctrl-C. */
public final class Chat {
  private Chat() {}

  /** Takes no arguments. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length > 0) {
      System.err.println("Usage: examples/run chat");
      System.exit(2);
    }
    System.out.println("Starting two nodes. Connect to either, as often as you like; Ctrl-C ends.");
    List<Config> nodes = Loopback.cluster("north", "south");
    try (Siblings siblings = new Siblings()) {
      siblings.start(Sibling.class, nodes.get(1));
      serve(Cluster.join(nodes.get(0)));
    }
  }

  private static void serve(Cluster cluster) throws IOException, InterruptedException {
    try (cluster) {
      Doors doors = Doors.open(cluster.node());
      System.out.printf(
          "  %s:  nc %s %d   or   http://%2$s:%d/%n",
          cluster.node().name(),
          Doors.HOST.getHostAddress(),
          doors.terminals().port(),
          doors.browsers().port());
      cluster.node().awaitTermination();
    }
  }

  /** The second node. */
  static final class Sibling {
    private Sibling() {}

    public static void main(String[] args) throws IOException, InterruptedException {
      serve(Cluster.join());
    }
  }
}
