package dev.orrery.benchmarks.orrery;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Entities;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Spec;
import dev.orrery.benchmarks.load.Outages;
import dev.orrery.benchmarks.load.Shards;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Scratch;
import dev.orrery.benchmarks.measure.Workload;
import dev.orrery.cluster.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Entities on a cluster whose only setting is its arbiter, a SQLite file. */
final class OrreryShards implements Shards {
  record Where(Reply<Long> process) {}

  private static final Key<Where> ENTITIES = Key.of("entities", Where.class);
  private static final Key<Where> SINGLETON = Key.of("singleton", Where.class);
  private static final String ARBITER = "orrery.cluster.arbiter";
  private static final String SQLITE = "jdbc:sqlite:";
  private static final long PROCESS = ProcessHandle.current().pid();

  /** A change of voters waits out the longest grant, and a singleton's is 8.8 s. */
  private static final Duration LONG_GRANTS = Duration.ofSeconds(15);

  private final Config settings;
  private final boolean withSingleton;
  private @Nullable Cluster cluster;
  private @Nullable Entities<Where> entities;

  OrreryShards(Path arbiter, boolean withSingleton) {
    this(ConfigFactory.parseMap(Map.of(ARBITER, SQLITE + arbiter)), withSingleton);
  }

  OrreryShards(Config settings, boolean withSingleton) {
    this.settings = settings;
    this.withSingleton = withSingleton;
  }

  static void measure(Workload workload, Meter meter) throws Exception {
    try (Scratch scratch = Scratch.create()) {
      var shards = new OrreryShards(scratch.folder().resolve("cluster.db"), false);
      switch (workload) {
        case COLD_START -> Outages.coldStart(meter, shards);
        case TAKE_OVER_KILL -> Outages.takeOver(meter, shards, Jvm::kill);
        case TAKE_OVER_FREEZE -> Outages.takeOver(meter, shards, Jvm::freeze);
        case HAND_OVER -> Outages.handOver(meter, shards);
        default -> {
          Outages.majorityLost(meter, "entities", shards, Duration.ZERO);
          shards.leave();
          shards = new OrreryShards(scratch.folder().resolve("another.db"), true);
          Outages.majorityLost(meter, "with a singleton", shards, LONG_GRANTS);
        }
      }
    }
  }

  /** A member. Takes the arbiter's file, and whether to offer a singleton too. */
  public static void main(String[] args) throws InterruptedException {
    Jvm.endWithParent();
    var member = new OrreryShards(Path.of(args[0]), Boolean.parseBoolean(args[1]));
    member.join();
    member.host();
    Runtime.getRuntime().addShutdownHook(new Thread(member::leave));
    System.out.println(UP);
    requireNonNull(member.cluster).node().awaitTermination();
  }

  @Override
  public Jvm startMember() throws IOException {
    String arbiter = settings.getString(ARBITER).substring(SQLITE.length());
    return Jvm.start(Jvm.ownFlags(), OrreryShards.class, List.of(arbiter, withSingleton));
  }

  @Override
  public void join() {
    cluster = Cluster.join(settings);
  }

  @Override
  public void host() {
    Spec<Where> spec =
        Spec.of(Where.class, () -> (context, where) -> where.process().complete(PROCESS));
    Cluster joined = requireNonNull(cluster);
    entities = joined.entities(ENTITIES, id -> spec, Hosting.anywhere().shards(COUNT));
    if (withSingleton) {
      joined.singleton(SINGLETON, spec, Hosting.anywhere());
    }
  }

  @Override
  public CompletionStage<Long> ask(int entity) {
    return requireNonNull(entities).get(Integer.toString(entity)).ask(Where::new, CALL_TIMEOUT);
  }

  private void leave() {
    requireNonNull(cluster).close();
  }
}
