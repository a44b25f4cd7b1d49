package dev.orrery.drills.arbiter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.orrery.Entities;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;
import dev.orrery.drills.Commands;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A node that hosts entities, and on command asks each of 300 afresh every 100 ms. */
public final class PollingNode {
  static final int ENTITIES = 300;

  private static final Key<Who> KEY = Key.of("entities", Who.class);
  private static final Key<Who> SINGLETON = Key.of("singleton", Who.class);

  record Who(Reply<Instance> reply) {}

  /** All the state that an entity has, which a restart or a move therefore changes. */
  record Instance(String node, UUID life) {}

  private static final class Entity implements Service<Who> {
    private final UUID life = UUID.randomUUID();

    @Override
    public void receive(ServiceContext<Who> context, Who who) {
      who.reply().complete(new Instance(context.node().name(), life));
    }
  }

  private record Answer(Instance instance, long askedNanos) {}

  private final Cluster cluster = Cluster.join();
  private final Spec<Who> spec = Spec.of(Who.class, Entity::new);
  private final Entities<Who> entities =
      cluster.entities(
          KEY, id -> spec, Hosting.anywhere().shards(Integer.getInteger("shards", 64)));
  private final Map<Integer, Answer> latest = new ConcurrentHashMap<>();
  private final AtomicLong failures = new AtomicLong();
  private final AtomicLong restarts = new AtomicLong();
  private final AtomicLong longestNanos = new AtomicLong();

  /** The calls that have not ended, by the time of their round. */
  private final Map<Long, AtomicLong> open = new ConcurrentHashMap<>();

  public static void main(String[] args) throws IOException {
    PollingNode node = new PollingNode();
    Runtime.getRuntime().addShutdownHook(new Thread(node.cluster::close));
    Commands.serve(node::handle);
  }

  /** Times are the machine's {@link System#nanoTime}, which all its processes share. */
  private Object handle(List<String> words) {
    return switch (words.getFirst()) {
      case "poll" ->
          Executors.newSingleThreadScheduledExecutor()
                  .scheduleWithFixedDelay(this::askAll, 0, 100, MILLISECONDS)
              != null;
      case "singleton" -> cluster.singleton(SINGLETON, spec, Hosting.anywhere()) != null;
      case "ask-singleton" ->
          cluster
              .node()
              .lookup(SINGLETON)
              .<Instance>ask(Who::new)
              .handle((instance, failure) -> failure == null ? instance.node() : "none")
              .toCompletableFuture()
              .join();
      case "members" -> cluster.members().size();
      case "hosts-since" -> hostsSince(Long.parseLong(words.get(1)));
      case "ended-before" ->
          open.keySet().stream().allMatch(round -> round > Long.parseLong(words.get(1)));
      case "tally" ->
          "%d %d %d"
              .formatted(failures.getAndSet(0), restarts.getAndSet(0), longestNanos.getAndSet(0));
      default -> throw new IllegalArgumentException("Unknown command: " + words);
    };
  }

  /** The nodes that host, once every entity has answered a call made since then. */
  private String hostsSince(long nanos) {
    List<Answer> fresh = latest.values().stream().filter(it -> it.askedNanos > nanos).toList();
    return fresh.size() < ENTITIES
        ? "only " + fresh.size() + " have answered"
        : String.join(" ", new TreeSet<>(fresh.stream().map(it -> it.instance.node).toList()));
  }

  private void askAll() {
    long round = System.nanoTime();
    AtomicLong left = new AtomicLong(ENTITIES);
    open.put(round, left);
    IntStream.range(0, ENTITIES)
        .forEach(
            id ->
                entities
                    .get("" + id)
                    .<Instance>ask(Who::new)
                    .whenComplete(
                        (instance, failure) -> {
                          if (failure == null) {
                            note(id, new Answer(instance, round));
                          } else if (failures.getAndIncrement() == 0) {
                            System.out.println("first failure: " + failure);
                          }
                          if (left.decrementAndGet() == 0) {
                            open.remove(round);
                          }
                        }));
  }

  private void note(int id, Answer answer) {
    longestNanos.accumulateAndGet(System.nanoTime() - answer.askedNanos, Math::max);
    latest.merge(
        id,
        answer,
        (old, next) -> {
          if (next.askedNanos < old.askedNanos) {
            return old;
          }
          if (!next.instance.equals(old.instance)) {
            restarts.incrementAndGet();
          }
          return next;
        });
  }
}
