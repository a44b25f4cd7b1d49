package dev.orrery.drills.overload;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Dispatcher;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.drills.Commands;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import dev.orrery.internal.node.LocalNode;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Floods of more than a 256 MiB heap can hold, on a node that ends if it runs out of memory. */
class FloodDrill {
  private static final int FLOOD = 600_000;

  /**
   * A lone node. Each command is one flood, and answers with the messages that are accounted for.
   */
  public static final class Flooded {
    private record Page(String text) {}

    private static final Spec<Reply<String>> ECHO = echo();

    public static void main(String[] args) throws IOException {
      Commands.serve(
          words -> {
            CompletableFuture<Void> over = new CompletableFuture<>();
            AtomicLong handled = new AtomicLong();
            LocalNode node = (LocalNode) Node.start();
            try (node) {
              Consumer<Page> flood = flood(words.getFirst(), node, over, handled);
              Handle<Reply<String>> other = node.spawn(ECHO);
              for (int i = 0; i < FLOOD; i++) {
                flood.accept(new Page("x".repeat(1000)));
                if (i % 10_000 == 0) {
                  other.<String>call(reply -> reply, ofSeconds(30));
                }
              }
              over.complete(null);
            }
            return handled.get()
                + Stream.of(Reason.values()).mapToLong(node.deadLetters()::count).sum();
          });
    }

    private static Consumer<Page> flood(
        String kind, Node node, CompletableFuture<Void> over, AtomicLong handled) {
      Key<Page> key = Key.of("pages", Page.class);
      Service<Page> counting = (context, page) -> handled.incrementAndGet();
      Spec<Page> slow =
          Spec.<Page>of(
                  Page.class,
                  () ->
                      (context, page) -> {
                        context.await(over);
                        handled.incrementAndGet();
                      })
              .on(Dispatcher.sequential())
              .mailbox(1000);
      AtomicLong ids = new AtomicLong();
      switch (kind) {
        case "listener" -> {
          node.onDeadLetter(letter -> over.join());
          return node.topic(key)::publish;
        }
        case "subscriber" -> {
          node.topic(key).subscribe(node.spawn(slow));
          return node.topic(key)::publish;
        }
        case "starting" -> {
          Supplier<Service<Page>> slowFactory =
              () -> {
                over.join();
                return counting;
              };
          Spec<Page> spec = Spec.of(Page.class, slowFactory).mailbox(1000);
          return node.host().entities(key, id -> spec, Hosting.anywhere()).get("a")::tell;
        }
        default -> {
          Hosting bounded = Hosting.anywhere().maxActive(10_000);
          Entities<Page> all =
              node.host().entities(key, id -> Spec.of(Page.class, () -> counting), bounded);
          return page -> all.get("id" + ids.incrementAndGet()).tell(page);
        }
      }
    }

    @SuppressWarnings("unchecked")
    private static Spec<Reply<String>> echo() {
      Class<Reply<String>> replies = (Class<Reply<String>>) (Class<?>) Reply.class;
      return Spec.of(replies, () -> (context, reply) -> reply.complete("here"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"listener", "subscriber", "starting", "ids"})
  void memoryIsFlatOthersAreServedAndEveryMessageIsHandledOrCounted(String flood) {
    try (Lab lab = Lab.loopback("flood-" + flood)) {
      NodeProcess node = lab.startAll(Launch.of(Flooded.class), "a").getFirst();
      assertThat(node.ask(flood)).isEqualTo("" + FLOOD);
    }
  }
}
