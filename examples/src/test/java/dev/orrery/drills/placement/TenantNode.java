package dev.orrery.drills.placement;

import dev.orrery.Dispatcher;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.placement.PlacementView.UnitView;
import dev.orrery.cluster.internal.placement.UnitState;
import dev.orrery.drills.Commands;
import dev.orrery.drills.LiveHeap;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A node that hosts a singleton and entities, and prints each numbered message that they handle.
 */
public final class TenantNode {
  static final int SHARDS = 64;
  static final int UNITS = SHARDS + 1;

  /** The stream goes to the entities "1" to "19" in turn, and as "0" to the singleton. */
  static final int IDS = 20;

  private static final Key<Tally> TALLIES = Key.of("tallies", Tally.class);
  private static final Key<Tally> SINGLETON = Key.of("total", Tally.class);
  private static final Duration PATIENCE = Duration.ofSeconds(80);
  private static final int BATCH = 5000;

  sealed interface Tally {
    record Numbered(long number) implements Tally {}

    record Add(Reply<Long> total) implements Tally {}

    record Hang() implements Tally {}
  }

  private static final class Counter implements Service<Tally> {
    private long total;

    @Override
    public void receive(ServiceContext<Tally> context, Tally message) {
      switch (message) {
        case Tally.Numbered(long number) ->
            System.out.println("handled " + number + " " + System.nanoTime());
        case Tally.Add(Reply<Long> reply) -> reply.complete(++total);
        case Tally.Hang() -> context.sleep(Duration.ofDays(1));
      }
    }
  }

  private final Cluster cluster = Cluster.join();
  private final Entities<Tally> tallies = cluster.node().entities(TALLIES);
  private final AtomicLong sent = new AtomicLong();
  private final Thread stream = Thread.ofPlatform().daemon().unstarted(this::stream);

  public static void main(String[] args) throws IOException {
    TenantNode node = new TenantNode();
    node.cluster.node().onDeadLetter(letter -> System.out.println("dead " + letter));
    Runtime.getRuntime().addShutdownHook(new Thread(node.cluster::close));
    Commands.serve(node::handle);
  }

  private Object handle(List<String> words) throws InterruptedException {
    return switch (words.getFirst()) {
      case "host" -> {
        Spec<Tally> spec = Spec.of(Tally.class, Counter::new).on(Dispatcher.sequential());
        cluster.singleton(SINGLETON, spec, Hosting.anywhere());
        Function<String, Spec<Tally>> specs =
            id -> Spec.of(Tally.class, Counter::new).on(Dispatcher.sequential());
        yield cluster.entities(TALLIES, specs, Hosting.anywhere().shards(SHARDS)) != null;
      }
      case "count" -> units().filter(u -> u.state() == UnitState.valueOf(words.get(1))).count();
      case "singleton" ->
          units().filter(u -> u.shards() == 0).flatMap(u -> u.holder().stream()).toList();
      case "instances" -> units().filter(u -> u.shards() > 0).mapToInt(UnitView::instances).sum();
      case "stream" -> {
        stream.start();
        yield true;
      }
      case "sent" -> sent.get();
      case "stop" -> {
        stream.interrupt();
        stream.join();
        yield sent.get();
      }
      case "hang" -> {
        cluster.node().lookup(SINGLETON).tell(new Tally.Hang());
        yield true;
      }
      case "add" -> add(words.get(1), Integer.parseInt(words.get(2)));
      case "heap" -> LiveHeap.bytes() >> 20;
      default -> throw new IllegalArgumentException("Unknown command: " + words);
    };
  }

  private Stream<UnitView> units() {
    return ((ClusterNode) cluster).placement().units().stream();
  }

  private void stream() {
    try {
      while (true) {
        for (int id = 0; id < IDS; id++) {
          Handle<Tally> to = id == 0 ? cluster.node().lookup(SINGLETON) : tallies.get("" + id);
          to.tell(new Tally.Numbered(sent.getAndIncrement()));
        }
        Thread.sleep(Duration.ofMillis(20));
      }
    } catch (InterruptedException stopped) {
      // The drill has sent enough.
    }
  }

  /** Adds one to each of that many entities, and returns the sum of their totals. */
  private long add(String prefix, int entities) {
    long sum = 0;
    for (int first = 0; first < entities; first += BATCH) {
      List<CompletableFuture<Long>> totals = new ArrayList<>();
      for (int i = first; i < Math.min(entities, first + BATCH); i++) {
        totals.add(tallies.get(prefix + i).ask(Tally.Add::new, PATIENCE).toCompletableFuture());
      }
      sum += totals.stream().mapToLong(CompletableFuture::join).sum();
    }
    return sum;
  }
}
