package dev.orrery.drills.compat.app;

import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Node;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Launcher;
import dev.orrery.durable.Journal;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.time.Duration;

/** Transfers between durable accounts, over HTTP. It never retries, so no failure is hidden. */
public final class LedgerNode {
  private static final String RUNTIME =
      Node.class.getProtectionDomain().getCodeSource().getLocation().getPath();

  private final Node node;
  private final Entities<Account.Command> accounts;
  private final Handle<Cashier.Issue> cashier;

  private LedgerNode(Launch launch) {
    node = launch.node();
    Journal journal = Journal.open(launch.config());
    launch.afterStop(journal);
    accounts = node.entities(Account.TYPE.key());
    journal.deliverReminders(node, Account.TYPE, accounts::get, Account.Settle::new);
    launch
        .cluster()
        .entities(
            Account.TYPE.key(),
            id -> journal.spec(Account.TYPE, id, Account::new),
            Hosting.anywhere().passivation(Duration.ofSeconds(1)));
    cashier =
        launch
            .cluster()
            .singleton(
                Cashier.TYPE.key(),
                journal.spec(Cashier.TYPE, "only", Cashier::new),
                Hosting.anywhere());
  }

  public static void main(String[] args) {
    Launcher.run(args, launch -> new LedgerNode(launch).listen(launch));
  }

  /** The node's name, and where its Orrery was loaded from. */
  static String place(Node node) {
    return node.name() + " on " + RUNTIME;
  }

  private void listen(Launch launch) {
    HttpServer server =
        node.vertx()
            .createHttpServer()
            .requestHandler(
                request -> {
                  if (launch.isStopping()) {
                    request.response().putHeader("Connection", "close");
                  }
                  Thread.startVirtualThread(() -> answer(request));
                })
            .listen(launch.config().getInt("http.port"), "127.0.0.1")
            .await();
    launch.onStop(() -> server.shutdown(Duration.ofSeconds(20)).await());
  }

  private void answer(HttpServerRequest request) {
    try {
      MultiMap query = request.params();
      JsonObject body = request.path().equals("/transfer") ? transfer(query) : funds(query);
      request.response().end(body.encode());
    } catch (RuntimeException e) {
      request.response().setStatusCode(500).end(e.toString());
    }
  }

  private JsonObject transfer(MultiMap query) {
    long amount = Long.parseLong(query.get("amount"));
    Cashier.Receipt receipt = cashier.call(Cashier.Issue::new);
    book(query.get("from"), -amount);
    return JsonObject.of(
        "receipt", receipt.number(),
        "via", place(node),
        "cashier", receipt.place(),
        "account", book(query.get("to"), amount));
  }

  private String book(String id, long amount) {
    return accounts.get(id).call(reply -> new Account.Book(amount, reply));
  }

  private JsonObject funds(MultiMap query) {
    Account.Funds funds = accounts.get(query.get("of")).call(Account.Read::new);
    return JsonObject.of("balance", funds.balance(), "pending", funds.pending());
  }
}
