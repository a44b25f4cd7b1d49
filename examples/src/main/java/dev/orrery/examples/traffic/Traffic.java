package dev.orrery.examples.traffic;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Sends steady requests to the node example or the bank for a time, with a tally each second. */
public final class Traffic {
  private static final int SENDERS = 4;
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** One application's requests. */
  interface Load {
    void request(int sender, int number) throws InterruptedException;

    String tally();

    boolean held() throws InterruptedException;
  }

  private Traffic() {}

  /** Stops early at SIGTERM. Its last line is "held", and its status 0, only if the checks held. */
  public static void main(String[] args) throws InterruptedException {
    if (args.length != 3 || !args[0].matches("node|bank") || !args[2].matches("\\d{1,5}")) {
      System.err.println("Usage: Traffic node|bank URL SECONDS");
      System.exit(2);
    }
    Client client = new Client(URI.create(args[1]));
    Load load = args[0].equals("bank") ? new Transfers(client) : new Counting(client);
    var end = new AtomicReference<>(Instant.now().plusSeconds(Long.parseLong(args[2])));
    var checked = new CompletableFuture<Boolean>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  end.set(Instant.MIN);
                  Runtime.getRuntime().halt(checked.join() ? 0 : 1);
                }));
    boolean held = false;
    try {
      held = run(load, () -> Instant.now().isBefore(end.get()));
    } catch (RuntimeException e) {
      System.out.println("The checks could not be made: " + e);
    } finally {
      System.out.println(held ? "held" : "did not hold");
      checked.complete(held);
    }
  }

  private static boolean run(Load load, BooleanSupplier goOn) throws InterruptedException {
    List<Thread> senders = new ArrayList<>();
    for (int i = 0; i < SENDERS; i++) {
      int sender = i;
      senders.add(Thread.startVirtualThread(() -> send(load, sender, goOn)));
    }
    for (Thread sender : senders) {
      while (!sender.join(Duration.ofSeconds(1))) {
        System.out.println(load.tally());
      }
    }
    System.out.println(load.tally());
    return load.held();
  }

  private static void send(Load load, int sender, BooleanSupplier goOn) {
    try {
      for (int number = 0; goOn.getAsBoolean(); number++) {
        load.request(sender, number);
        Thread.sleep(PAUSE);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
