package dev.orrery.examples.shop;

import dev.orrery.Host;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Launcher;
import dev.orrery.durable.Journal;
import dev.orrery.durable.Projection;
import dev.orrery.examples.http.Application;
import java.time.Duration;

/** Starts one node of the shop. Its settings are in {@code shop.conf}. */
public final class Shop {
  private Shop() {}

  /** Runs the shop until the process is told to end: alone, or in the configured cluster. */
  public static void main(String[] args) {
    Launcher.run(args, Shop::start);
  }

  private static void start(Launch launch) {
    Application shop = new Application(launch, "shop");
    Journal journal = shop.openJournal();
    Duration paymentTimeout = shop.settings().getDuration("payment-timeout");
    host(launch.node(), journal, paymentTimeout, new Mail(System.out::println));
    System.out.printf(
        """
        The shop is open at %1$s. Try:

          curl -X POST %1$s/stock/tea -d '{"add": 10}'
          curl -X PUT %1$s/carts/ada -d '{"product": "tea", "quantity": 3}'
          curl -X POST %1$s/checkouts/ada -d '{"email": "ada@example.org"}'
          curl -X POST %1$s/payments/ORDER      # with the order's id, within %2$d s
          curl %1$s/orders/ORDER
          curl %1$s/best-sellers
          curl -X DELETE %1$s/customers/ada

        Leave an order unpaid, and its stock comes back, even through a kill -9.
        """,
        shop.serve(new ShopApi(launch.node(), journal)), paymentTimeout.toSeconds());
  }

  static void host(Node node, Journal journal, Duration paymentTimeout, Mail mail) {
    Host host = node.host();
    Hosting hosting = Hosting.anywhere().passivation(Duration.ofMinutes(2));
    journal.deliverReminders(
        node, Order.TYPE, node.entities(Order.TYPE.key())::get, name -> new Order.Expire());
    journal.entities(host, Cart.TYPE, Cart::new, hosting);
    journal.entities(host, Order.TYPE, () -> new Order(paymentTimeout), hosting);
    journal.entities(host, Stock.TYPE, Stock::new, hosting);
    host.singleton(
        Key.of("best-sellers", Projection.class),
        journal.projection("best-sellers", Stock.TYPE, new BestSellers()),
        Hosting.anywhere());
    host.singleton(
        Key.of("mail", Projection.class),
        journal.subscription("mail", Order.TYPE, mail),
        Hosting.anywhere());
  }
}
