package dev.orrery.examples.traffic;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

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

  /** Exits with 0 only if the load's checks held. */
  public static void main(String[] args) throws InterruptedException {
    if (args.length != 3 || !args[0].matches("node|bank") || !args[2].matches("\\d{1,5}")) {
      System.err.println("Usage: Traffic node|bank URL SECONDS");
      System.exit(2);
    }
    Client client = new Client(URI.create(args[1]));
    Load load = args[0].equals("bank") ? new Transfers(client) : new Counting(client);
    Instant end = Instant.now().plusSeconds(Long.parseLong(args[2]));
    List<Thread> senders = new ArrayList<>();
    for (int i = 0; i < SENDERS; i++) {
      int sender = i;
      senders.add(Thread.startVirtualThread(() -> send(load, sender, end)));
    }
    for (Thread sender : senders) {
      while (!sender.join(Duration.ofSeconds(1))) {
        System.out.println(load.tally());
      }
    }
    System.out.println(load.tally());
    System.exit(load.held() ? 0 : 1);
  }

  private static void send(Load load, int sender, Instant end) {
    try {
      for (int number = 0; Instant.now().isBefore(end); number++) {
        load.request(sender, number);
        Thread.sleep(PAUSE);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
