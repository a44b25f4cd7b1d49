package dev.orrery.examples.traffic;

import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/** Moves money between new accounts of the bank, and compares its books with its own. */
final class Transfers implements Traffic.Load {
  private static final int ACCOUNTS = 10;
  private static final long OPENING = 1000;
  private static final int ATTEMPTS = 300;

  private final Client client;
  private final String run = UUID.randomUUID().toString();
  private final AtomicLongArray expected = new AtomicLongArray(ACCOUNTS);
  private final AtomicInteger done = new AtomicInteger();
  private final AtomicInteger failed = new AtomicInteger();
  private final AtomicInteger repeated = new AtomicInteger();

  Transfers(Client client) throws InterruptedException {
    this.client = client;
    for (int i = 0; i < ACCOUNTS; i++) {
      settle("PUT", "/accounts/" + account(i), JsonObject.of("balance", OPENING).encode());
      expected.set(i, OPENING);
    }
  }

  @Override
  public void request(int sender, int number) throws InterruptedException {
    int from = (sender + number) % ACCOUNTS;
    int to = (from + 1 + number % 7) % ACCOUNTS;
    long amount = 1L + number % 50;
    String order =
        JsonObject.of("from", account(from), "to", account(to), "amount", amount).encode();
    int status = settle("PUT", "/transfers/" + run + "-" + sender + "-" + number, order).status();
    if (status == 200) {
      expected.addAndGet(from, -amount);
      expected.addAndGet(to, amount);
      done.incrementAndGet();
    } else if (status != 422) {
      failed.incrementAndGet();
    }
  }

  @Override
  public String tally() {
    return "ok=" + done + " failed=" + failed + " repeated=" + repeated;
  }

  @Override
  public boolean held() throws InterruptedException {
    long total = 0;
    int wrong = 0;
    for (int i = 0; i < ACCOUNTS; i++) {
      long balance = settle("GET", "/accounts/" + account(i), "").json().getLong("balance");
      total += balance;
      wrong += balance == expected.get(i) ? 0 : 1;
    }
    System.out.printf(
        "%s transfers, %s failed; the total is %d of %d, and %d accounts are wrong%n",
        done, failed, total, ACCOUNTS * OPENING, wrong);
    return total == ACCOUNTS * OPENING && wrong == 0 && failed.get() == 0;
  }

  /** Repeats a request until its outcome is known, which the bank allows. */
  private Client.Answer settle(String method, String path, String body)
      throws InterruptedException {
    Client.Answer answer = client.send(method, path, body);
    for (int i = 1; i < ATTEMPTS && isOpen(answer.status()); i++) {
      // A 202 says that the transfer is under way, which is no failure.
      if (answer.status() != 202) {
        repeated.incrementAndGet();
        System.out.println(method + " " + path + ": " + answer);
      }
      Thread.sleep(Duration.ofSeconds(1));
      answer = client.send(method, path, body);
    }
    return answer;
  }

  private static boolean isOpen(int status) {
    return status == 0 || status == 202 || status == 503;
  }

  private String account(int index) {
    return run + "-" + index;
  }
}
