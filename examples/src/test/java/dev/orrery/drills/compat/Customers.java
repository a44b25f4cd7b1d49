package dev.orrery.drills.compat;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** Makes transfers on whichever servers are ready, and keeps its own ledger of them. */
final class Customers implements AutoCloseable {
  private static final int CLIENTS = 4;
  private static final int ACCOUNTS = 100;

  /** Leaves some of the processor to the node that is starting. */
  private static final Duration PAUSE = Duration.ofMillis(20);

  /** The node that took a request, and the one that had its account. */
  private record Route(String via, String account) {}

  private final ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor();
  private final AtomicLongArray balances = new AtomicLongArray(ACCOUNTS);
  private final Queue<Long> receipts = new ConcurrentLinkedQueue<>();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private final Set<Route> routes = ConcurrentHashMap.newKeySet();
  private final Set<String> cashiers = ConcurrentHashMap.newKeySet();
  private final Collection<Server> servers;
  private volatile boolean closed;

  /** Starts at once. The collection may change. */
  Customers(Collection<Server> servers) {
    this.servers = servers;
    for (int client = 0; client < CLIENTS; client++) {
      Random random = new Random(client);
      clients.execute(() -> load(random));
    }
  }

  /** Waits until each server has passed a new request to an account on each, and returns them. */
  List<String> awaitEveryRoute() {
    routes.clear();
    await("a request from each node to each node")
        .atMost(PATIENCE)
        .failFast(() -> assertThat(failures).as("failed requests").isEmpty())
        .until(
            () -> {
              List<String> places = places();
              return places.size() == servers.size()
                  && places.stream()
                      .allMatch(
                          a -> places.stream().allMatch(b -> routes.contains(new Route(a, b))));
            });
    return places();
  }

  /** Everywhere that the singleton has answered from. */
  Set<String> cashiers() {
    return cashiers;
  }

  /** Ends the load, and compares the cluster's ledger with this one. Returns the transfers made. */
  int audit() {
    close();
    assertThat(failures).as("failed requests").isEmpty();
    assertThat(receipts.stream().sorted().toList())
        .as("the singleton's receipts")
        .isEqualTo(LongStream.rangeClosed(1, receipts.size()).boxed().toList());
    Server any = servers.iterator().next();
    for (int account = 0; account < ACCOUNTS; account++) {
      String path = "/funds?of=" + account;
      JsonObject funds =
          await("the reminder that settles account " + account)
              .pollDelay(Duration.ZERO)
              .atMost(PATIENCE)
              .until(() -> body(any.post(path)), read -> read.getLong("pending") == 0);
      assertThat(funds.getLong("balance"))
          .as("account %d", account)
          .isEqualTo(balances.get(account));
    }
    return receipts.size();
  }

  private List<String> places() {
    return routes.stream().map(Route::via).distinct().sorted().toList();
  }

  private void load(Random random) {
    while (!closed) {
      for (Server server : servers) {
        if (server.isReady()) {
          transfer(
              server, random.nextInt(ACCOUNTS), random.nextInt(ACCOUNTS), 1 + random.nextInt(999));
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
  }

  private void transfer(Server server, int from, int to, long amount) {
    try {
      JsonObject answer =
          body(server.post("/transfer?from=" + from + "&to=" + to + "&amount=" + amount));
      balances.addAndGet(from, -amount);
      balances.addAndGet(to, amount);
      receipts.add(answer.getLong("receipt"));
      routes.add(new Route(answer.getString("via"), answer.getString("account")));
      cashiers.add(answer.getString("cashier"));
    } catch (RuntimeException e) {
      failures.add(server.process().run() + ": " + e);
    }
  }

  private static JsonObject body(HttpResponse<String> response) {
    if (response.statusCode() != 200) {
      throw new IllegalStateException(response.statusCode() + " " + response.body());
    }
    return new JsonObject(response.body());
  }

  @Override
  public void close() {
    closed = true;
    clients.close();
  }
}
