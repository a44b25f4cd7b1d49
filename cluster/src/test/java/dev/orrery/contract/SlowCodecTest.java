package dev.orrery.contract;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.Codec;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.cluster.SharedCluster;
import dev.orrery.cluster.TestCluster;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SharedCluster.class)
class SlowCodecTest {
  /** Its sender's codec waits until it is released. */
  record Slow(CompletableFuture<Void> encoding, CompletableFuture<Void> released) {}

  private static final Codec<Slow> CODEC =
      new Codec<>() {
        @Override
        public byte[] encode(Slow slow) {
          slow.encoding.complete(null);
          slow.released.join();
          return new byte[0];
        }

        @Override
        public Slow decode(byte[] bytes) {
          return new Slow(null, null);
        }
      };

  private static boolean registered;

  private final List<String> handledBy = new CopyOnWriteArrayList<>();

  @ParameterizedTest
  @CsvSource({"name, false", "name, true", "group, false", "group, true"})
  void aHolderChangesWhileACodecIsBlockedAndTheMessageFollows(
      String kind, boolean sentFirst, TestCluster cluster) {
    Node here = cluster.node(0);
    Node there = cluster.node(1);
    if (!registered) {
      List.of(here, there).forEach(node -> node.codec(Slow.class, CODEC));
      registered = true;
    }
    Key<Slow> key = Key.of("slow-" + kind + sentFirst, Slow.class);
    Handle<Slow> handle = kind.equals("name") ? here.lookup(key) : here.group(key);
    Slow slow = new Slow(new CompletableFuture<>(), new CompletableFuture<>());
    if (sentFirst) {
      handle.tell(slow);
    }
    Handle<Slow> first = hold(there, kind, key, "first");
    Handle<Slow> second;
    try {
      if (!sentFirst) {
        awaitLink(there, here);
        Thread.startVirtualThread(() -> handle.tell(slow));
      }
      assertThat(slow.encoding).succeedsWithin(PATIENCE);

      Waiting.resultOf(there.stop(first));
      second = hold(there, kind, key, "second");
      awaitLink(there, here);
    } finally {
      slow.released.complete(null);
    }

    await().atMost(PATIENCE).until(() -> !handledBy.isEmpty());
    Waiting.resultOf(there.stop(second));
    assertThat(handledBy).containsExactly("second");
  }

  private Handle<Slow> hold(Node node, String kind, Key<Slow> key, String label) {
    Spec<Slow> spec = Spec.of(Slow.class, () -> (context, slow) -> handledBy.add(label));
    if (kind.equals("name")) {
      return node.spawn(spec.named(key));
    }
    Handle<Slow> member = node.spawn(spec);
    node.group(key).join(member);
    return member;
  }

  /** Returns once the receiver's link has taken all that the sender's was given before. */
  private static void awaitLink(Node from, Node to) {
    Subject subject = new Subject();
    subject.start(to, from, spec -> spec);
    Waiting.resultOf(subject.handle.send(new Job.Note(0, "")));
    Waiting.resultOf(to.stop(subject.own));
  }
}
