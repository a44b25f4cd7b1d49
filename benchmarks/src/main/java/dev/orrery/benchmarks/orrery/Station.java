package dev.orrery.benchmarks.orrery;

import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.benchmarks.load.Relay;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes tokens on. */
final class Station implements Service<Relay> {
  private final Supplier<Handle<Relay>> successor;
  private @Nullable Handle<Relay> next;
  private long seen;

  private Station(Supplier<Handle<Relay>> successor) {
    this.successor = successor;
  }

  static Relay.Rings rings(Node node) {
    return length -> {
      List<Handle<Relay>> ring = new ArrayList<>();
      for (int i = 0; i < length; i++) {
        int next = (i + 1) % length;
        ring.add(node.spawn(Relay.class, () -> new Station(() -> ring.get(next))));
      }
      return ring.stream().<Consumer<Relay>>map(station -> station::tell).toList();
    };
  }

  @Override
  public void receive(ServiceContext<Relay> context, Relay message) {
    if (message instanceof Relay.Token token && next != null) {
      seen++;
      if (token.hopsLeft() > 0) {
        next.tell(new Relay.Token(token.hopsLeft() - 1, token.finished()));
      } else {
        token.finished().countDown();
      }
    } else if (message instanceof Relay.Count question) {
      question.seen().complete(seen);
    } else {
      next = successor.get();
    }
  }
}
