package dev.orrery.benchmarks.pekko;

import static java.util.Objects.requireNonNull;

import dev.orrery.benchmarks.load.Shards;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Ports;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.sharding.ClusterSharding;
import org.apache.pekko.cluster.sharding.ClusterShardingSettings;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.util.Timeout;
import org.jspecify.annotations.Nullable;
import scala.concurrent.ExecutionContext;

/** Cluster Sharding with the split-brain resolver. A message is the entity's number. */
class PekkoShards implements Shards {
  private static final long PROCESS = ProcessHandle.current().pid();
  private static final Timeout TIMEOUT = Timeout.create(CALL_TIMEOUT);

  private static final class Entity extends UntypedAbstractActor {
    @Override
    public void onReceive(Object message) {
      getSender().tell(PROCESS, ActorRef.noSender());
    }
  }

  private final PekkoSettings settings;

  /** The port of the first member, which joins itself; 0 until there is one. */
  private int seed;

  private @Nullable ActorSystem system;
  private @Nullable ActorRef region;

  PekkoShards(PekkoSettings settings) {
    this.settings = settings;
  }

  /** A member. Takes whether it is tuned, its port, and that of the first member. */
  public static void main(String[] args) {
    Jvm.endWithParent();
    var member = new PekkoShards(new PekkoSettings(Boolean.parseBoolean(args[0])));
    member.seed = Integer.parseInt(args[2]);
    member.join(Integer.parseInt(args[1]));
    member.host();
    System.out.println(UP);
  }

  @Override
  public Jvm startMember() throws IOException {
    int port = nextPort();
    return Jvm.start(Jvm.ownFlags(), PekkoShards.class, List.of(settings.tuned(), port, seed));
  }

  @Override
  public void join() {
    join(nextPort());
  }

  @Override
  public void host() {
    ActorSystem joined = requireNonNull(system);
    region =
        ClusterSharding.get(joined)
            .start(
                "entities",
                Props.create(Entity.class, Entity::new),
                ClusterShardingSettings.create(joined),
                new ShardRegion.HashCodeMessageExtractor(COUNT) {
                  @Override
                  public String entityId(Object message) {
                    return message.toString();
                  }
                });
  }

  @Override
  public CompletionStage<Long> ask(int entity) {
    // The stage of Pekko's Java API would run each callback on another thread.
    var host = new CompletableFuture<Long>();
    Patterns.ask(requireNonNull(region), entity, TIMEOUT)
        .onComplete(
            result ->
                result.isSuccess()
                    ? host.complete((Long) result.get())
                    : host.completeExceptionally(result.failed().get()),
            ExecutionContext.parasitic$.MODULE$);
    return host;
  }

  private int nextPort() {
    int port = Ports.free(1).getFirst();
    seed = seed == 0 ? port : seed;
    return port;
  }

  private void join(int port) {
    ActorSystem joining = settings.clustered(port);
    Cluster.get(joining).join(new Address("pekko", PekkoSettings.SYSTEM, Ports.HOST, seed));
    awaitUp(joining);
  }

  /** Returns once this member is up, as Orrery's join does. */
  final void awaitUp(ActorSystem joining) {
    system = joining;
    var up = new CompletableFuture<Boolean>();
    Cluster.get(joining).registerOnMemberUp((Runnable) () -> up.complete(true));
    up.join();
  }
}
