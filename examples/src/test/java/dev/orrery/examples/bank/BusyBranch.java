package dev.orrery.examples.bank;

import dev.orrery.cluster.Launcher;
import dev.orrery.drills.Commands;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

/**
 * A node of the bank with customers of its own, who use its HTTP API. They print {@code sent ID
 * FROM TO AMOUNT} before each transfer, and {@code acked ID STATUS} once it is done or refused.
 */
final class BusyBranch {
  static final int ACCOUNTS = 12;
  private static final int CUSTOMERS = 4;
  private static final Duration THINKING = Duration.ofMillis(100);

  private final BankClient client = new BankClient(Duration.ofSeconds(80));
  private final String url;
  private volatile boolean open = true;

  private BusyBranch(String url) {
    this.url = url;
  }

  public static void main(String[] args) throws IOException {
    CompletableFuture<String> url = new CompletableFuture<>();
    Thread.ofPlatform().start(() -> Launcher.run(args, launch -> url.complete(Bank.start(launch))));
    Commands.serve(new BusyBranch(url.join())::obey);
  }

  private Object obey(List<String> words) throws Exception {
    return switch (words.getFirst()) {
      case "put" -> client.put(url + words.get(1), words.get(2)).status();
      case "get" -> client.get(url + words.get(1)).body().encode();
      case "statuses" -> statuses(words.subList(1, words.size()));
      case "go" -> {
        for (int i = 0; i < CUSTOMERS; i++) {
          String customer = words.get(1) + "-" + i;
          Thread.startVirtualThread(() -> keepTransferring(customer));
        }
        yield "going";
      }
      case "halt" -> {
        open = false;
        yield CUSTOMERS;
      }
      default -> throw new IllegalArgumentException(words.toString());
    };
  }

  private void keepTransferring(String customer) {
    Random random = new Random(customer.hashCode());
    try {
      for (int n = 0; open; n++) {
        int from = random.nextInt(ACCOUNTS);
        int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
        int amount = 1 + random.nextInt(400);
        String id = customer + "-" + n;
        System.out.println(String.join(" ", "sent", id, "a" + from, "a" + to, "" + amount));
        String order = BankClient.order("a" + from, "a" + to, amount);
        BankClient.Answer answer;
        do {
          Thread.sleep(THINKING);
          answer = client.put(url + "/transfers/" + id, order);
        } while (Set.of(202, 503).contains(answer.status()));
        System.out.println("acked " + id + " " + answer.body().getString("status"));
      }
      System.out.println("halted");
    } catch (IOException | InterruptedException e) {
      System.out.println("gave up: " + e);
    }
  }

  private String statuses(List<String> ids) throws InterruptedException {
    try (var threads = Executors.newFixedThreadPool(16)) {
      return threads.invokeAll(ids.stream().map(this::status).toList()).stream()
          .map(Future::resultNow)
          .collect(Collectors.joining(" "));
    }
  }

  private Callable<String> status(String id) {
    return () -> {
      BankClient.Answer answer = client.get(url + "/transfers/" + id);
      return answer.status() == 404 ? "unknown" : answer.body().getString("status");
    };
  }
}
