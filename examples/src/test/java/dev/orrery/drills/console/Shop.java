package dev.orrery.drills.console;

import dev.orrery.Dispatcher;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.AdminPort;
import dev.orrery.cluster.Cluster;
import dev.orrery.drills.Commands;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** A node with some traffic, and troubles on command. It uses only what 0.1.0 has. */
public final class Shop {
  static final String MARKUP = "<img src=x onerror=\"window.ran=true\">";
  private static final Duration LONG = Duration.ofHours(1);

  sealed interface Cart {}

  record Add(int item) implements Cart {}

  record Total(Reply<Integer> reply) implements Cart {}

  record Spoil(String why) implements Cart {}

  record Mail(Reply<String> reply) {}

  record Tick() {}

  private final Cluster cluster;
  private final Node node;
  private final Entities<Cart> carts;
  private final Handle<Cart> checkout;
  private final CountDownLatch release = new CountDownLatch(1);

  Shop(Cluster cluster) {
    this.cluster = cluster;
    node = cluster.node();
    Spec<Cart> cart = Spec.of(Cart.class, () -> Shop::keepCart);
    carts = cluster.entities(Key.of("cart", Cart.class), id -> cart, Hosting.anywhere());
    checkout = cluster.singleton(Key.of("checkout", Cart.class), cart, Hosting.anywhere());
  }

  public static void main(String[] args) throws IOException {
    new Shop(Cluster.join()).serve();
  }

  void serve() throws IOException {
    int port = AdminPort.open(cluster).port();
    Commands.serve(words -> words.getFirst().equals("port") ? port : obey(words));
  }

  private Object obey(List<String> words) {
    switch (words.getFirst()) {
      case "members" -> {
        return cluster.members().size();
      }
      case "total" -> {
        return carts.get(words.get(1)).<Integer>call(Total::new, LONG);
      }
      case "trade" ->
          node.spawn(
              Spec.of(Tick.class, Storefront::new).named(Key.of(own("storefront"), Tick.class)));
      case "add" -> carts.get(words.get(1)).tell(new Add(0));
      case "spoil" -> carts.get(words.get(1)).tell(new Spoil("no price for " + MARKUP));
      case "jam" -> jam();
      case "release" -> release.countDown();
      case "pile" -> IntStream.range(0, 13).forEach(i -> pile(own("queue" + i), 1000, 40 + i));
      case "lose" -> lose();
      default -> throw new IllegalArgumentException(words.toString());
    }
    return "done";
  }

  /** A mailer that is stuck with an empty mailbox, and its parent, which waits for it. */
  private void jam() {
    Spec<Mail> mailer =
        Spec.<Mail>of(Mail.class, () -> (context, mail) -> talkToTheMailServer(mail))
            .on(Dispatcher.thread("smtp"))
            .named(Key.of(own("mailer"), Mail.class));
    node.spawn(
            Spec.<Tick>of(
                    Tick.class, () -> (context, go) -> context.spawn(mailer).call(Mail::new, LONG))
                .on(Dispatcher.sequential())
                .named(Key.of(own("newsletter"), Tick.class)))
        .tell(new Tick());
  }

  private void talkToTheMailServer(Mail mail) throws InterruptedException {
    release.await();
    mail.reply().complete("sent");
  }

  /** Ten dead letters, of three reasons. */
  private void lose() {
    Handle<Tick> full = pile(MARKUP, 5, 5);
    IntStream.range(0, 5).forEach(i -> full.tell(new Tick()));
    Handle<Tick> gone = pile("retired", 5, 0);
    node.stop(gone).toCompletableFuture().join();
    IntStream.range(0, 3).forEach(i -> gone.tell(new Tick()));
    IntStream.range(0, 2).forEach(i -> node.lookup(Key.of("nobody", Tick.class)).tell(new Tick()));
  }

  /** A service that takes no message, since it never ends its start. */
  private Handle<Tick> pile(String name, int capacity, int backlog) {
    Handle<Tick> pile =
        node.spawn(
            Spec.of(Tick.class, () -> new Sleeper(backlog > 0))
                .on(Dispatcher.sequential())
                .mailbox(capacity)
                .named(Key.of(name, Tick.class)));
    IntStream.range(0, backlog).forEach(i -> pile.tell(new Tick()));
    return pile;
  }

  private String own(String name) {
    return name + "@" + node.name();
  }

  private static void keepCart(ServiceContext<Cart> context, Cart message) {
    switch (message) {
      case Add add -> {}
      case Total total -> total.reply().complete(0);
      case Spoil spoil -> throw new IllegalStateException(spoil.why());
    }
  }

  private record Sleeper(boolean sleeps) implements Service<Tick> {
    @Override
    public void onStart(ServiceContext<Tick> context) {
      context.sleep(sleeps ? LONG : Duration.ZERO);
    }

    @Override
    public void receive(ServiceContext<Tick> context, Tick tick) {}
  }

  private final class Storefront implements Service<Tick> {
    @Override
    public void onStart(ServiceContext<Tick> context) {
      context.every(Duration.ofMillis(100), new Tick());
    }

    @Override
    public void receive(ServiceContext<Tick> context, Tick tick) {
      ThreadLocalRandom random = ThreadLocalRandom.current();
      random
          .ints(random.nextInt(10, 30), 0, 500)
          .forEach(id -> carts.get("" + id).tell(new Add(id)));
      checkout.tell(new Add(0));
      var unused = carts.get("" + random.nextInt(500)).<Integer>ask(Total::new);
    }
  }
}
