package dev.orrery.drills.console;

import dev.orrery.Entities;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.cluster.Cluster;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.durable.Projection;
import java.io.IOException;
import java.nio.file.Path;

/** The shop on an arbiter, with a journal that has a failing projection and a parked message. */
public final class DurableShop {
  record Pay(String to) {}

  record Paid(String note) {}

  record Sum(int payments) {}

  private static final DurableType<Pay, Paid, Sum> WALLET =
      DurableType.of(Key.of("wallet", Pay.class), Paid.class, Sum.class);

  private DurableShop() {}

  static NodeProcess start(Lab lab) {
    return lab.start(
        "solo",
        Launch.of(DurableShop.class, lab.directory().resolve("journal.db").toString())
            .settings(
                "orrery.admin { port = 0, token = sesame }, orrery.durable.messages.attempts = 2")
            .settings(
                "orrery.cluster.arbiter = \"jdbc:sqlite:"
                    + lab.directory().resolve("arbiter.db")
                    + '"'));
  }

  public static void main(String[] args) throws IOException {
    Cluster cluster = Cluster.join();
    Journal journal = Journal.open(Path.of(args[0]));
    Entities<Pay> wallets =
        journal.entities(cluster, WALLET, Wallet::new, Hosting.anywhere().shards(4));
    cluster.singleton(
        Key.of("sales", Projection.class),
        journal.projection(
            "sales",
            WALLET,
            (connection, stored) -> {
              throw new IllegalStateException("no column for " + stored.event().note());
            }),
        Hosting.anywhere());
    wallets.get("ada").tell(new Pay("bob"));
    new Shop(cluster).serve();
  }

  private static final class Wallet implements DurableService<Pay, Paid, Sum> {
    @Override
    public Sum initial() {
      return new Sum(0);
    }

    @Override
    public Sum apply(Sum sum, Paid paid) {
      return new Sum(sum.payments() + 1);
    }

    @Override
    public void receive(DurableContext<Pay, Paid, Sum> context, Pay pay) {
      if (pay.to().isEmpty()) {
        throw new IllegalStateException("the wallet is closed");
      }
      context.commit(c -> c.event(new Paid(Shop.MARKUP)).tell(WALLET, pay.to(), new Pay("")));
    }
  }
}
