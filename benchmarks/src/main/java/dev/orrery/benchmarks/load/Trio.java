package dev.orrery.benchmarks.load;

import static java.util.stream.Collectors.toSet;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Effort;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Ports;
import dev.orrery.benchmarks.measure.Scratch;
import dev.orrery.benchmarks.measure.Unit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Three members that start together, and host 1,000 entities among them. */
public final class Trio {
  /** How many processes there are. */
  public static final int MEMBERS = 3;

  private static final int ENTITIES = 1000;
  private static final Duration BETWEEN_ROLL_CALLS = Duration.ofMillis(100);

  /** A contender's way to start one of the members, which then calls {@link #serve}. */
  public interface Starter {
    /** Takes the JVM's flags, the member's place among the three, and a free port for each. */
    Jvm start(List<String> flags, int place, List<Integer> ports) throws IOException;
  }

  /** A contender's way to make this process the first member. */
  public interface First {
    /** Takes a free port for each member. */
    Shards of(List<Integer> ports);
  }

  private Trio() {}

  /** Joins and hosts, and says so once every entity has answered. */
  public static void serve(Shards shards) throws Exception {
    shards.join();
    shards.host();
    awaitSpread(shards);
    System.out.println(Shards.UP);
  }

  /**
   * From launching three JVMs until each has had an answer from every entity: first as they are,
   * and then from a class-data archive that the first member left as it ended.
   */
  public static void launch(Meter meter, Function<Path, Starter> inFolder) throws Exception {
    try (Scratch first = Scratch.create();
        Scratch second = Scratch.create()) {
      Path archive = first.folder().resolve("classes.jsa");
      // An archive needs jars, and the tests run from folders.
      boolean archiving = meter.effort() != Effort.SMOKE;
      List<String> write =
          archiving ? List.of("-XX:ArchiveClassesAtExit=" + archive, "-Xlog:cds*=off") : List.of();
      meter.report("", Unit.SECONDS, launch(inFolder.apply(first.folder()), write, List.of()));
      if (archiving) {
        List<String> read = List.of("-XX:SharedArchiveFile=" + archive.toRealPath());
        meter.report(
            "from an archive", Unit.SECONDS, launch(inFolder.apply(second.folder()), read, read));
      }
    }
  }

  private static double launch(Starter starter, List<String> firstFlags, List<String> otherFlags)
      throws IOException {
    List<Integer> ports = Ports.free(MEMBERS);
    List<Jvm> members = new ArrayList<>();
    long startNanos = System.nanoTime();
    while (members.size() < MEMBERS) {
      List<String> flags = new ArrayList<>(Jvm.ownFlags());
      flags.addAll(members.isEmpty() ? firstFlags : otherFlags);
      members.add(starter.start(flags, members.size(), ports));
    }
    awaitUp(members);
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    members.subList(1, MEMBERS).forEach(Jvm::kill);
    members.getFirst().close();
    return seconds;
  }

  /** This process is one of the three, and keeps 100 asks in flight. */
  public static void calls(Meter meter, First first, Starter starter) throws Exception {
    List<Integer> ports = Ports.free(MEMBERS);
    List<Jvm> others =
        List.of(starter.start(Jvm.ownFlags(), 1, ports), starter.start(Jvm.ownFlags(), 2, ports));
    Shards shards = first.of(ports);
    shards.join();
    shards.host();
    awaitUp(others);
    awaitSpread(shards);
    meter.rate(
        "",
        calls -> {
          long each = Math.ceilDiv(calls, Calls.CALLERS);
          List<Chain> chains =
              IntStream.range(0, Calls.CALLERS)
                  .mapToObj(i -> new Chain(shards, i * ENTITIES / Calls.CALLERS, each))
                  .toList();
          chains.forEach(Chain::ask);
          for (Chain chain : chains) {
            Check.await(chain.done);
          }
          return each * Calls.CALLERS;
        });
    others.forEach(Jvm::kill);
  }

  private static void awaitUp(List<Jvm> members) {
    Check.equal(
        "Members that came up",
        members.size(),
        members.stream().filter(it -> it.output().lines().anyMatch(Shards.UP::equals)).count());
  }

  /** Asks all entities until all answer, from three processes. */
  private static void awaitSpread(Shards shards) throws Exception {
    Instant end = Instant.now().plusSeconds(Check.PATIENCE_SECONDS);
    while (Instant.now().isBefore(end)) {
      List<CompletableFuture<Long>> answers =
          IntStream.range(0, ENTITIES)
              .mapToObj(i -> shards.ask(i).toCompletableFuture().exceptionally(failure -> -1L))
              .toList();
      Set<Long> hosts = answers.stream().map(CompletableFuture::join).collect(toSet());
      if (!hosts.contains(-1L) && hosts.size() == MEMBERS) {
        return;
      }
      Thread.sleep(BETWEEN_ROLL_CALLS);
    }
    throw new TimeoutException("The entities never answered from " + MEMBERS + " processes");
  }

  /** Asks one entity after another, each from the thread on which the last has answered. */
  private static final class Chain {
    final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private final Shards shards;
    private int entity;
    private long left;

    Chain(Shards shards, int entity, long left) {
      this.shards = shards;
      this.entity = entity;
      this.left = left;
    }

    void ask() {
      var unused = shards.ask(entity).whenComplete((host, failure) -> answered(failure));
    }

    private void answered(@Nullable Throwable failure) {
      if (failure != null) {
        done.completeExceptionally(failure);
      } else if (--left == 0) {
        done.complete(true);
      } else {
        entity = (entity + 1) % ENTITIES;
        ask();
      }
    }
  }
}
