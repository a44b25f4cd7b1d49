package dev.orrery.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.internal.link.LinkState;
import dev.orrery.cluster.internal.link.LinkStats;
import dev.orrery.cluster.internal.settings.LinkSettings;
import dev.orrery.internal.address.Listing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Numbered messages, calls, watches and names between all nodes, held against a {@link
 * TrafficLedger}.
 */
public final class Traffic implements Scenario {
  private static final int LARGE_BYTES = 150_000;
  private static final int FRAME_BYTES = 66_000;

  sealed interface Post {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Numbered(int number, byte[] padding) implements Post {}

    /** Its reply is passed on through the sinks with these numbers, and the last one answers. */
    record Echo(int number, List<Long> onward, Reply<Integer> reply) implements Post {}

    /** Asks for a service that stops after a while. */
    record Hatch(Reply<Handle<Post>> reply) implements Post {}

    record Watch(Handle<Post> mayfly) implements Post {}

    record Fired(int watch) implements Post {}

    record Die() implements Post {}
  }

  private record Route(SimMember to, Handle<Post> handle) {}

  private final TrafficLedger ledger = new TrafficLedger();
  private final List<SimMember> processes = new ArrayList<>();
  private final Map<SimMember, Handle<Post>> sinks = new HashMap<>();
  private final Map<SimMember, List<Route>> routes = new HashMap<>();
  private final List<TrafficLedger.Wait> watches = new ArrayList<>();
  private LinkSettings bounds;
  private int names;

  @Override
  public void started(SimMember node) {
    processes.add(node);
    bounds = LinkSettings.from(node.node().config());
    routes.put(node, new ArrayList<>());
    node.node()
        .onDeadLetter(
            letter -> {
              if (letter.message().orElse(null) instanceof Post.Numbered numbered) {
                ledger.reported(numbered.number(), letter.mayHaveArrived());
              }
            });
    sinks.put(node, node.node().spawn(Spec.of(Post.class, () -> new Sink(node)).named(key(node))));
  }

  @Override
  public void step(SimMember node) {
    Timeline time = node.simulation().time();
    if (time.chance(0.7) || node.links().isLeaving()) {
      return;
    }
    checkBounds(node);
    List<Route> known = routes.get(node);
    SimMember anyone = time.pick(processes);
    Route route =
        known.isEmpty() || time.chance(0.4)
            ? new Route(anyone, node.node().lookup(key(anyone)))
            : time.pick(known);
    double choice = time.random().nextDouble();
    if (choice < 0.002) {
      tell(node, route, 6, LARGE_BYTES);
    } else if (choice < 0.7) {
      tell(node, route, 1 + time.random().nextInt(3), 10);
    } else if (choice < 0.9) {
      echo(node, route, false);
    } else {
      hatch(node, route);
    }
  }

  @Override
  public void healed(Simulation simulation) {
    for (SimMember from : simulation.living()) {
      for (SimMember to : simulation.living()) {
        echo(from, new Route(to, from.node().lookup(key(to))), true);
      }
    }
  }

  @Override
  public void check(Simulation simulation) {
    // The last mayflies may still be alive.
    for (int look = 0; look < 100 && !isQuiet(simulation); look++) {
      simulation.advance(Duration.ofMillis(100));
    }
    ledger.check();
    for (SimMember node : simulation.living()) {
      Set<Listing> expected = new HashSet<>();
      simulation.living().stream()
          .filter(other -> other != node)
          .forEach(other -> expected.addAll(other.fabric().listings().own));
      assertThat(node.fabric().listings().learned)
          .as("the directory of %s", node)
          .isEqualTo(expected);
      assertThat(node.links().stats())
          .as("the links of %s", node)
          .hasSize(simulation.living().size() - 1)
          .allMatch(link -> link.state() == LinkState.UP)
          .allMatch(link -> link.queuedBytes() + link.unacknowledgedBytes() == 0);
    }
    for (SimMember node : simulation.processes()) {
      assertThat(node.fabric().listings().outOfTurn)
          .as("listings out of turn on %s", node)
          .isEmpty();
      assertThat(node.links().refusals()).as("input refused by %s", node).isZero();
    }
  }

  private boolean isQuiet(Simulation simulation) {
    return !ledger.hasOpenWaits()
        && simulation.living().stream()
            .flatMap(node -> node.links().stats().stream())
            .allMatch(link -> link.queuedBytes() + link.unacknowledgedBytes() == 0);
  }

  private static Key<Post> key(SimMember node) {
    return key(node.id().incarnation());
  }

  private static Key<Post> key(long process) {
    return Key.of("sink-" + process, Post.class);
  }

  private void tell(SimMember from, Route route, int count, int bytes) {
    for (int i = 0; i < count; i++) {
      int number = ledger.sent(from, route.to, route.handle);
      route.handle.tell(new Post.Numbered(number, new byte[bytes]));
    }
  }

  private void echo(SimMember from, Route route, boolean mustAnswer) {
    TrafficLedger.Wait call = ledger.begin("call", from);
    Timeline time = from.simulation().time();
    int number = time.random().nextInt();
    List<SimMember> among = mustAnswer ? from.simulation().living() : processes;
    List<Long> onward =
        Stream.generate(() -> time.pick(among).id().incarnation())
            .limit(time.pick(List.of(0, 0, 1, 3)))
            .toList();
    route
        .handle
        .<Integer>ask(reply -> new Post.Echo(number, onward, reply))
        .whenComplete(
            (answer, failure) -> {
              call.end();
              ledger.require(
                  failure == null ? answer == number : !mustAnswer,
                  "a call from " + from + " to " + route.to + " gave " + answer + ", " + failure);
            });
  }

  /** Watches a new service over there, and now and then learns its sink's own handle. */
  private void hatch(SimMember from, Route route) {
    TrafficLedger.Wait call = ledger.begin("call", from);
    route
        .handle
        .ask(Post.Hatch::new)
        .whenComplete(
            (handle, failure) -> {
              call.end();
              if (handle != null && handle.equals(sinks.get(route.to))) {
                routes.get(from).add(new Route(route.to, handle));
              } else if (handle != null) {
                sinks.get(from).tell(new Post.Watch(handle));
              }
            });
  }

  private void checkBounds(SimMember node) {
    for (LinkStats link : node.links().stats()) {
      // The last frame and the last parcel may cross a bound, and replies ignore the outbox's.
      ledger.require(
          link.unacknowledgedBytes() < bounds.windowBytes() + FRAME_BYTES
              && link.queuedBytes() < bounds.outboxBytes() + LARGE_BYTES + FRAME_BYTES,
          "a queue of " + node + " passed its bound");
    }
  }

  private final class Sink implements Service<Post> {
    private final SimMember home;

    Sink(SimMember home) {
      this.home = home;
    }

    @Override
    public void receive(ServiceContext<Post> context, Post message) {
      switch (message) {
        case Post.Numbered numbered -> ledger.handled(numbered.number(), home);
        case Post.Echo echo when echo.onward().isEmpty() -> echo.reply().complete(echo.number());
        case Post.Echo(int number, List<Long> onward, Reply<Integer> reply) ->
            context
                .node()
                .lookup(key(onward.getFirst()))
                .tell(new Post.Echo(number, List.copyOf(onward.subList(1, onward.size())), reply));
        case Post.Hatch hatch ->
            hatch
                .reply()
                .complete(home.simulation().time().chance(0.4) ? context.self() : mayfly(context));
        case Post.Watch watch -> {
          int number = watches.size();
          watches.add(ledger.begin("watch", home));
          context.watch(watch.mayfly(), terminated -> new Post.Fired(number));
        }
        case Post.Fired fired -> watches.get(fired.watch()).end();
        case Post.Die die -> context.stop();
      }
    }

    /** It has a name, so that listings come and go during the faults. */
    private Handle<Post> mayfly(ServiceContext<Post> context) {
      Handle<Post> mayfly =
          context
              .node()
              .spawn(
                  Spec.of(Post.class, () -> new Sink(home))
                      .named(Key.of("mayfly-" + names++, Post.class)));
      Duration life = home.simulation().time().upTo(Duration.ofSeconds(4));
      home.simulation().time().after(life, () -> home.execute(() -> mayfly.tell(new Post.Die())));
      return mayfly;
    }
  }
}
