package dev.orrery.drills.streams;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Spec;
import dev.orrery.WireName;
import dev.orrery.cluster.Cluster;
import dev.orrery.drills.Commands;
import java.io.IOException;

/** A neighbour on the last release, which knows only the question without a stream. */
public final class OlderNode {
  @WireName("Store")
  sealed interface Store {}

  record Ping(Reply<String> reply) implements Store {}

  private OlderNode() {}

  public static void main(String[] args) throws IOException {
    Cluster cluster = Cluster.join();
    Key<Store> key = Key.of("store-" + cluster.node().name(), Store.class);
    cluster
        .node()
        .spawn(
            Spec.<Store>of(
                    Store.class, () -> (context, ping) -> ((Ping) ping).reply().complete("pong"))
                .named(key));
    Commands.serve(words -> cluster.members().size());
  }
}
