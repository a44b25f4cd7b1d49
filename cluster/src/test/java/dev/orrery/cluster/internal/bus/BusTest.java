package dev.orrery.cluster.internal.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.SharedCluster;
import dev.orrery.cluster.TestCluster;
import dev.orrery.cluster.internal.membership.Membership;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.limit.EventLoopWatch;
import dev.orrery.internal.limit.Health;
import io.netty.channel.EventLoop;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.internal.VertxInternal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.commons.support.ReflectionSupport;

@ExtendWith(SharedCluster.class)
class BusTest {
  @Test
  void noVerticleGateOrServiceGetsTheLinksEventLoop(TestCluster cluster) {
    ClusterNode member = (ClusterNode) cluster.get(0);
    Thread link = CompletableFuture.supplyAsync(Thread::currentThread, member.links()).join();
    VertxInternal vertx = (VertxInternal) member.node().vertx();

    List<EventLoop> dealt =
        Stream.generate(() -> vertx.createEventLoopContext().nettyEventLoop())
            .limit(3L * VertxOptions.DEFAULT_EVENT_LOOP_POOL_SIZE)
            .distinct()
            .toList();

    assertThat(dealt)
        .hasSize(VertxOptions.DEFAULT_EVENT_LOOP_POOL_SIZE)
        .noneMatch(loop -> loop.inEventLoop(link));
  }

  @Test
  void nothingIsKeptForTheAddressOfAMemberThatHasGone() throws Exception {
    ClusterSettings settings = ClusterSettings.from(ConfigFactory.defaultReference());
    try (ReservedPort port = new ReservedPort(settings.bindBus(), "bus-port");
        Membership membership =
            Membership.join(
                new NodeId("a", 1),
                settings.advertisedBus().orPort(port.address().getPort()),
                settings,
                Optional.empty());
        Bus bus = Bus.start(membership, port, settings, new VertxOptions())) {
      Endpoint dead = new Endpoint("127.0.0.1", TestCluster.freePort());
      Profile gone = new Profile(new NodeId("b", 2), dead, dead, Set.of());
      Map<?, ?> connections = (Map<?, ?>) field(bus.vertx().eventBus(), "outboundConnections");
      Map<?, ?> routes =
          (Map<?, ?>) field(field(bus.vertx().eventBus(), "nodeSelector"), "entries");
      bus.links().execute(() -> bus.links().members(List.of(gone)));
      await().atMost(TestCluster.PATIENCE).until(() -> bus.trouble(gone).isPresent());
      assertThat(List.of(connections.size(), routes.size())).containsOnly(1);

      bus.drive();

      await()
          .atMost(TestCluster.PATIENCE)
          .until(() -> bus.trouble(gone).isEmpty() && connections.isEmpty() && routes.isEmpty());
    }
  }

  @Test
  void anEventLoopThatDiesFailsTheNodeAndOneThatIsClosedDoesNot() {
    Health closed = new Health();
    Health died = new Health();
    VertxInternal orderly = (VertxInternal) Vertx.vertx();
    VertxInternal broken = (VertxInternal) Vertx.vertx();
    EventLoopWatch.start(orderly, "a test", closed);
    EventLoopWatch.start(broken, "a test", died);

    orderly.close().await();
    var unused =
        broken
            .acceptorEventLoopGroup()
            .shutdownGracefully(0, 0, TimeUnit.SECONDS)
            .awaitUninterruptibly();
    List.of(closed, died).forEach(Health::check);
    broken.close();

    assertThat(closed.failure()).isNull();
    assertThat(died.failure()).hasMessage("an event loop of a test has died");
  }

  @Test
  void aNameIsLookedUpAfreshWhateverItsTimeToLive() {
    Vertx servers = Vertx.vertx();
    AtomicInteger host = new AtomicInteger(2);
    DatagramSocket dns = servers.createDatagramSocket().listen(0, "127.0.0.1").await();
    dns.handler(
        query -> dns.send(answer(query.data(), host.get()), query.sender().port(), "127.0.0.1"));
    AddressResolverOptions resolver =
        new AddressResolverOptions()
            .addServer("127.0.0.1:" + dns.localAddress().port())
            .setSearchDomains(List.of());
    ClusterSettings settings = ClusterSettings.from(ConfigFactory.defaultReference());
    VertxInternal vertx =
        (VertxInternal)
            Vertx.vertx(
                BusOptions.of(
                    new VertxOptions().setAddressResolverOptions(resolver),
                    settings,
                    settings.bindBus(),
                    new Endpoint("127.0.0.1", 1)));
    try {
      assertThat(lookUp(vertx)).isEqualTo("127.0.0.2");

      host.set(3);

      await().atMost(TestCluster.PATIENCE).until(() -> lookUp(vertx).equals("127.0.0.3"));
    } finally {
      Future.join(vertx.close(), servers.close()).await();
    }
  }

  private static String lookUp(VertxInternal vertx) {
    return vertx.nameResolver().resolve("n1.test").await().getHostAddress();
  }

  /** The question, and for type A one address in 127.0.0.0/24 that lives for 600 s. */
  private static Buffer answer(Buffer query, int host) {
    int end = 12 + "n1.test".length() + 2 + 4;
    boolean isA = query.getShort(end - 4) == 1;
    Buffer answer =
        query
            .getBuffer(0, end)
            .setShort(2, (short) 0x8180)
            .setShort(6, (short) (isA ? 1 : 0))
            .setInt(8, 0);
    return isA
        ? answer
            .appendBytes(new byte[] {(byte) 0xc0, 12, 0, 1, 0, 1})
            .appendInt(600)
            .appendBytes(new byte[] {0, 4, 127, 0, 0, (byte) host})
        : answer;
  }

  private static Object field(Object owner, String name) throws Exception {
    return ReflectionSupport.tryToReadFieldValue(owner.getClass().getDeclaredField(name), owner)
        .get();
  }
}
