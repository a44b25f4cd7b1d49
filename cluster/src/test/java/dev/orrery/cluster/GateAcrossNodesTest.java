package dev.orrery.cluster;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.net.Gate;
import dev.orrery.net.Listener;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
class GateAcrossNodesTest {
  private static final Key<Stream> STREAMER = Key.of("gate-streamer", Stream.class);
  private static final int LINES = 200;

  record Stream(Handle<String> out) {}

  @Test
  void anotherNodeWritesToAConnectionAndSeesItEnd(TestCluster cluster) throws Exception {
    CompletableFuture<Reason> ended = new CompletableFuture<>();
    Service<Stream> streamer =
        (context, stream) -> {
          context.watch(
              stream.out(),
              terminated -> {
                ended.complete(terminated.reason());
                return null;
              });
          for (int i = 0; i < LINES; i++) {
            context.await(stream.out().send("line " + i));
          }
        };
    cluster
        .node(1)
        .spawn(Spec.of(Stream.class, () -> streamer).named(STREAMER).on(Dispatcher.sequential()));

    try (Listener listener =
            Gate.lines()
                .listen(
                    cluster.node(0),
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                    connection -> {
                      cluster.node(0).lookup(STREAMER).tell(new Stream(connection.out()));
                      return Spec.of(String.class, () -> (context, line) -> {});
                    });
        Socket client = new Socket(InetAddress.getLoopbackAddress(), listener.port())) {
      client.setSoTimeout((int) PATIENCE.toMillis());
      var in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      for (int i = 0; i < LINES; i++) {
        assertThat(in.readLine()).isEqualTo("line " + i);
      }
      client.shutdownOutput();
      assertThat(ended).succeedsWithin(PATIENCE).isEqualTo(Reason.STOPPED);
    }
  }
}
