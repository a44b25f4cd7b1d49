package dev.orrery.cluster.internal.admin;

import dev.orrery.Dispatcher;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;
import java.time.Duration;
import java.util.SplittableRandom;

/**
 * Something for the console to show: entities, a singleton, traffic, a backlog and dead letters.
 */
final class Shop {
  record Order(int item) {}

  private static final Key<Order> CHECKOUT = Key.of("checkout", Order.class);

  private Shop() {}

  /** Runs on that node until it closes, sending this many orders every 20 ms. */
  static void run(Cluster cluster, int pace) {
    Node node = cluster.node();
    Spec<Order> sink = Spec.of(Order.class, () -> (context, order) -> {});
    Entities<Order> carts =
        cluster.entities(Key.of("cart", Order.class), id -> sink, Hosting.anywhere());
    cluster.entities(Key.of("stock", Order.class), id -> sink, Hosting.anywhere().shards(32));
    Handle<Order> checkout = cluster.singleton(CHECKOUT, sink, Hosting.anywhere());
    Handle<Order> mailer =
        node.spawn(
            Spec.<Order>of(
                    Order.class,
                    () -> (context, order) -> context.sleep(Duration.ofMillis(900 / pace)))
                .on(Dispatcher.sequential())
                .mailbox(120)
                .named(Key.of("mailer@" + node.name(), Order.class)));
    node.spawn(
        Spec.of(Order.class, () -> new Storefront(carts, checkout, mailer, pace))
            .named(Key.of("storefront@" + node.name(), Order.class)));
  }

  private record Storefront(
      Entities<Order> carts, Handle<Order> checkout, Handle<Order> mailer, int pace)
      implements Service<Order> {
    @Override
    public void onStart(ServiceContext<Order> context) {
      context.every(Duration.ofMillis(20), new Order(0));
    }

    @Override
    public void receive(ServiceContext<Order> context, Order tick) {
      new SplittableRandom(context.clock().millis())
          .ints(pace, 0, 2000)
          .forEach(item -> (item % 8 == 0 ? checkout : carts.get("" + item)).tell(new Order(item)));
      mailer.tell(tick);
    }
  }
}
