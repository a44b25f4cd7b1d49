package dev.orrery.examples.traffic;

import java.util.concurrent.atomic.AtomicInteger;

/** Posts to the node example's entities and singleton, and never retries. */
final class Counting implements Traffic.Load {
  private static final int COUNTERS = 200;

  private final Client client;
  private final AtomicInteger ok = new AtomicInteger();
  private final AtomicInteger failed = new AtomicInteger();
  private final AtomicInteger crossed = new AtomicInteger();

  Counting(Client client) {
    this.client = client;
  }

  @Override
  public void request(int sender, int number) throws InterruptedException {
    String path = number % 5 == 0 ? "/tickets" : "/counters/c" + number % COUNTERS;
    Client.Answer answer = client.send("POST", path, "");
    if (answer.status() != 200) {
      failed.incrementAndGet();
      System.out.println("POST " + path + ": " + answer);
      return;
    }
    ok.incrementAndGet();
    if (!answer.json().getString("via").equals(answer.json().getString("node"))) {
      crossed.incrementAndGet();
    }
  }

  @Override
  public String tally() {
    return "ok=" + ok + " failed=" + failed + " crossed=" + crossed;
  }

  @Override
  public boolean held() {
    return failed.get() == 0;
  }
}
