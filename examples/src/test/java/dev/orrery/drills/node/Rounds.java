package dev.orrery.drills.node;

import static dev.orrery.drills.NodeProcess.PATIENCE;

import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.Terminated;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One node's part in a round of traffic: its sink, its streams and its watches. */
final class Rounds {
  private final List<Handle<?>> sources = new ArrayList<>();
  private final Node node;
  private final Books books;
  private String round;
  private Handle<Traffic> sink;

  Rounds(Node node, Books books) {
    this.node = node;
    this.books = books;
  }

  Handle<Traffic> open(String name, String run) {
    round = name;
    sink =
        node.spawn(
            Spec.of(Traffic.class, () -> new Sink(books, name, run))
                .named(Traffic.sink(name, node.name())));
    return sink;
  }

  /** Sends to the peer's sink by name if the stream's name ends with the peer's, else by handle. */
  boolean stream(String stream, String peer, int perSecond, int paddingBytes) {
    Handle<Traffic> target = stream.endsWith("." + peer) ? nameOf(peer) : handleOf(peer);
    return sources.add(
        node.spawn(
            String.class,
            () -> new Source(target, stream, books.of(stream), perSecond, paddingBytes)));
  }

  /** Watches the peer's sink, and makes a call that only the end of the sink or link can end. */
  Handle<Traffic> observe(String id, String peer) {
    Handle<Traffic> target = handleOf(peer);
    CompletableFuture<Void> watching = new CompletableFuture<>();
    node.spawn(
        Terminated.class,
        () ->
            new Service<>() {
              @Override
              public void onStart(ServiceContext<Terminated> context) {
                context.watch(target, terminated -> terminated);
                watching.complete(null);
              }

              @Override
              public void receive(ServiceContext<Terminated> context, Terminated terminated) {
                Event.print("watch", id, terminated.reason());
              }
            });
    target
        .ask(Traffic.Hold::new, Duration.ofHours(1))
        .whenComplete(
            (answer, error) ->
                Event.print("call", id, error == null ? "ANSWERED" : Books.unwrap(error).reason()));
    watching.join();
    return target.call(Traffic.Identify::new, PATIENCE);
  }

  /** Who answers by name, by topic and by group. It waits a second for those that are missing. */
  String census(List<String> expected) throws InterruptedException {
    var everyone = Traffic.everyone(round);
    return "names=%s topic=%s group=%s"
        .formatted(
            roll(expected, call -> expected.forEach(peer -> nameOf(peer).tell(call))),
            roll(expected, node.topic(everyone)::publish),
            roll(expected, call -> expected.forEach(turn -> node.group(everyone).tell(call))));
  }

  int groupSize() {
    return node.group(Traffic.everyone(round)).members().size();
  }

  boolean hush() {
    sources.forEach(source -> node.stop(source).toCompletableFuture().join());
    sources.clear();
    return true;
  }

  boolean close() {
    node.stop(sink).toCompletableFuture().join();
    return true;
  }

  private Set<String> roll(List<String> expected, Consumer<Traffic> spread)
      throws InterruptedException {
    Set<String> present = ConcurrentHashMap.newKeySet();
    CountDownLatch answers = new CountDownLatch(expected.size());
    Handle<String> roll =
        node.spawn(
            String.class,
            () ->
                (context, name) -> {
                  present.add(name);
                  answers.countDown();
                });
    spread.accept(new Traffic.RollCall(roll));
    boolean unused = answers.await(1, TimeUnit.SECONDS);
    node.stop(roll);
    return new TreeSet<>(present);
  }

  private Handle<Traffic> nameOf(String peer) {
    return node.lookup(Traffic.sink(round, peer));
  }

  private Handle<Traffic> handleOf(String peer) {
    return nameOf(peer).call(Traffic.Identify::new, PATIENCE);
  }
}
