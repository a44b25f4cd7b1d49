package dev.orrery.benchmarks.orrery;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.benchmarks.load.Order;
import dev.orrery.benchmarks.load.Tally;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Heap;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Ports;
import dev.orrery.cluster.Cluster;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The far process of an {@link OrreryPair}. */
final class OrreryServer {
  static final Key<byte[]> PAYLOADS = Key.of("payloads", byte[].class);
  static final Key<Order> ORDERS = Key.of("orders", Order.class);
  static final Key<Next> CALLEE = Key.of("callee", Next.class);
  static final Key<ServeFlows> FLOWS = Key.of("serve-flows", ServeFlows.class);

  /** Flows are served only on request, since an earlier release may have none. */
  record ServeFlows(Reply<Boolean> done) {}

  private OrreryServer() {}

  /** Takes its port, the other's port and, for TLS, the certificate's folder. */
  public static void main(String[] args) throws InterruptedException {
    Jvm.endWithParent();
    Heap.touchYoungGeneration();
    Certificate certificate = args.length > 2 ? new Certificate(Path.of(args[2])) : null;
    List<Integer> ports = List.of(Integer.valueOf(args[0]), Integer.valueOf(args[1]));
    Node node = Cluster.join(settings(ports.getFirst(), ports, certificate)).node();
    spawnSink(node, PAYLOADS, Tally::count);
    spawnSink(node, ORDERS, Tally::count);
    Service<ServeFlows> flows =
        (context, request) -> {
          Flows.serve(node);
          request.done().complete(true);
        };
    node.spawn(Spec.of(ServeFlows.class, () -> flows).named(FLOWS));
    node.spawn(Next.CALLEE.named(CALLEE));
    node.awaitTermination();
  }

  /** Where the sink of that name sends its acknowledgements. */
  static Key<Long> sourceOf(Key<?> sink) {
    return Key.of(sink.name() + "-source", Long.class);
  }

  private static <M> void spawnSink(Node node, Key<M> key, BiConsumer<Tally, M> count) {
    Handle<Long> source = node.lookup(sourceOf(key));
    var tally = new Tally(source::tell);
    node.spawn(
        Spec.of(key.protocol(), () -> (context, message) -> count.accept(tally, message))
            .named(key));
  }

  /** The defaults, but for where the nodes are. */
  static Config settings(int port, List<Integer> seedPorts, @Nullable Certificate certificate) {
    Map<String, Object> cluster = new HashMap<>();
    cluster.put("port", port);
    cluster.put("seeds", seedPorts.stream().sorted().map(p -> Ports.HOST + ":" + p).toList());
    if (certificate != null) {
      cluster.put("tls.cert-file", certificate.certificatePem());
      cluster.put("tls.key-file", certificate.keyPem());
      cluster.put("tls.ca-file", certificate.certificatePem());
    }
    return ConfigFactory.load(ConfigFactory.parseMap(cluster).atPath("orrery.cluster"));
  }
}
