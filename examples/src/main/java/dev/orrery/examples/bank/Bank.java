package dev.orrery.examples.bank;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Host;
import dev.orrery.Hosting;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.Supervision;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Launcher;
import dev.orrery.durable.Journal;
import dev.orrery.durable.JournalException;
import io.vertx.core.http.HttpServer;
import java.time.Duration;

/** Starts one node of the bank. Its settings are in {@code bank.conf}. */
public final class Bank {
  private static final Duration LAST_REQUESTS = Duration.ofSeconds(10);

  private Bank() {}

  /** Runs the bank until the process is told to end: alone, or in the configured cluster. */
  public static void main(String[] args) {
    Launcher.run(args, launch -> welcome(start(launch)));
  }

  private static void welcome(String url) {
    System.out.printf(
        """
        The bank is open at %1$s. Try:

          curl -X PUT %1$s/accounts/ada -d '{"balance": 100}'
          curl -X PUT %1$s/accounts/bob -d '{"balance": 0}'
          curl -X PUT %1$s/transfers/rent-1 -d '{"from": "ada", "to": "bob", "amount": 30}'
          curl %1$s/accounts/bob
          curl %1$s/audit

        Send the transfer twice, and the money moves once. Stop the bank with Ctrl-C or kill -9,
        start it again, and the money is still there.
        """,
        url);
  }

  /** Hosts the bank and serves its API until the node stops. Returns the address of the API. */
  static String start(Launch launch) {
    Config bank =
        launch
            .config()
            .withFallback(ConfigFactory.parseResources("bank.conf"))
            .resolve()
            .getConfig("bank");
    Node node = launch.node();
    Journal journal =
        open(bank.getConfig("database").atPath("orrery.durable").withFallback(launch.config()));
    launch.afterStop(journal);
    host(node, journal);

    String host = bank.getString("http.host");
    HttpServer server =
        new BankServer(new BankApi(new Teller(node)), launch::isStopping)
            .listen(node.vertx(), host, bank.getInt("http.port"));
    launch.onStop(() -> server.shutdown(LAST_REQUESTS).await());
    return "http://" + host + ":" + server.actualPort();
  }

  private static Journal open(Config config) {
    try {
      return Journal.open(config);
    } catch (JournalException e) {
      throw new ConfigException.Generic(e.getMessage() + " (see BANK_JDBC_URL)", e);
    }
  }

  static void host(Node node, Journal journal) {
    journal.deliverReminders(
        node,
        TransferService.TYPE,
        node.entities(Transfer.KEY)::get,
        name -> new Transfer.Resume());
    Host host = node.host();
    host.entities(
        Account.KEY,
        id -> journal.spec(AccountService.TYPE, id, AccountService::new),
        Hosting.anywhere().passivation(Duration.ofMinutes(5)));
    host.entities(
        Transfer.KEY,
        id -> journal.spec(TransferService.TYPE, id, TransferService::new),
        Hosting.anywhere().passivation(Duration.ofSeconds(10)));
    host.singleton(
        Audit.KEY,
        Spec.of(Audit.class, () -> new Auditor(journal))
            .supervised(Supervision.restart().on(JournalException.class, Supervision.resume())),
        Hosting.anywhere());
  }
}
