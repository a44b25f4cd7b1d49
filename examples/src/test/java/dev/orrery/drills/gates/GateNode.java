package dev.orrery.drills.gates;

import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.drills.Commands;
import dev.orrery.drills.LiveHeap;
import dev.orrery.net.Gate;
import dev.orrery.net.Listener;
import io.netty.util.internal.PlatformDependent;
import io.vertx.core.net.NetServerOptions;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A lone node with default limits, whose gate echoes lines and answers "more" with 60 kB. */
public final class GateNode {
  private GateNode() {}

  public static void main(String[] args) throws IOException {
    try (Node node = Node.start()) {
      Listener gate =
          Gate.lines()
              // Else the kernel would take megabytes for each client before the gate held any.
              .serverOptions(new NetServerOptions().setSendBufferSize(32 * 1024))
              .listen(
                  node,
                  new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                  connection ->
                      Spec.of(
                          String.class,
                          () ->
                              (context, line) ->
                                  connection
                                      .out()
                                      .tell(line.equals("more") ? "x".repeat(60_000) : line)));
      Commands.serve(
          words ->
              switch (words.getFirst()) {
                case "port" -> gate.port();
                case "connections" -> gate.connections();
                case "heap" -> LiveHeap.bytes();
                case "direct" -> direct();
                default -> throw new IllegalArgumentException(words.toString());
              });
    }
  }

  /** Netty counts what it allocates past the JDK's own books. */
  private static long direct() {
    return Math.max(0, PlatformDependent.usedDirectMemory())
        + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
  }
}
