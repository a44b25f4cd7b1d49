package dev.orrery.benchmarks.bus;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.MultiMapConfig;
import com.hazelcast.config.NetworkConfig;
import dev.orrery.benchmarks.load.Tally;
import dev.orrery.benchmarks.load.Window;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Heap;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.PfxOptions;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The far process of a {@link BusPair}. */
final class BusServer {
  static final String SINK = "sink";
  static final String SOURCE = "source";
  static final String CALLEE = "callee";
  static final String READY = "ready";

  private BusServer() {}

  /** Takes its port, the other's port and, for TLS, the certificate's folder. */
  public static void main(String[] args) {
    Jvm.endWithParent();
    Heap.touchYoungGeneration();
    Certificate certificate = args.length > 2 ? new Certificate(Path.of(args[2])) : null;
    Vertx vertx = join(Integer.parseInt(args[0]), Integer.parseInt(args[1]), certificate);
    EventBus bus = vertx.eventBus();
    var tally = new Tally(inOrder -> bus.send(SOURCE, inOrder));
    bus.<Buffer>consumer(SINK, frame -> count(frame.body(), tally)).completion().await();
    bus.<Long>consumer(CALLEE, call -> call.reply(call.body() + 1)).completion().await();
    vertx.setPeriodic(
        100, timer -> bus.request(READY, true).onSuccess(heard -> vertx.cancelTimer(timer)));
  }

  private static void count(Buffer frame, Tally tally) {
    for (int offset = 0; offset < frame.length(); offset += Window.PAYLOAD_BYTES) {
      tally.count(frame.getLong(offset));
    }
  }

  /** Both ends join this way. Hazelcast's defaults would send traffic off the machine. */
  static Vertx join(int port, int otherPort, @Nullable Certificate certificate) {
    Config hazelcast =
        new Config()
            .setClusterName("bare-bus-" + Math.min(port, otherPort))
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.shutdownhook.enabled", "false")
            .setProperty("hazelcast.logging.type", "slf4j")
            .setProperty("hazelcast.wait.seconds.before.join", "0")
            .setProperty("hazelcast.merge.first.run.delay.seconds", "2")
            .addMultiMapConfig(new MultiMapConfig("__vertx.subs").setValueCollectionType("SET"));
    NetworkConfig network = hazelcast.getNetworkConfig().setPort(port).setPortAutoIncrement(false);
    network.getInterfaces().setEnabled(true).addInterface(Ports.HOST);
    JoinConfig join = network.getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig()
        .setEnabled(true)
        .setMembers(List.of(Ports.HOST + ":" + port, Ports.HOST + ":" + otherPort));

    var bus = new EventBusOptions().setHost(Ports.HOST);
    if (certificate != null) {
      var store =
          new PfxOptions().setPath(certificate.keyStore()).setPassword(Certificate.PASSWORD);
      bus.setSsl(true).setKeyCertOptions(store).setTrustOptions(store);
      bus.setTrustAll(false).setClientAuth(ClientAuth.REQUIRED);
    }
    return Vertx.builder()
        .with(new VertxOptions().setEventBusOptions(bus))
        .withClusterManager(new HazelcastClusterManager(hazelcast))
        .buildClustered()
        .await();
  }
}
