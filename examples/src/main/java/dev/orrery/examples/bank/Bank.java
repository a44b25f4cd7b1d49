package dev.orrery.examples.bank;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Host;
import dev.orrery.Hosting;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.Supervision;
import dev.orrery.cluster.Cluster;
import dev.orrery.durable.Journal;
import dev.orrery.durable.JournalException;
import java.time.Duration;

/** Starts one node of the bank. Its settings are in {@code bank.conf}. */
public final class Bank {
  private static final String WELCOME =
      """
      The bank is open at %1$s. Try:

        curl -X PUT %1$s/accounts/ada -d '{"balance": 100}'
        curl -X PUT %1$s/accounts/bob -d '{"balance": 0}'
        curl -X PUT %1$s/transfers/rent-1 -d '{"from": "ada", "to": "bob", "amount": 30}'
        curl %1$s/accounts/bob
        curl %1$s/audit

      Send the transfer twice, and the money moves once. Stop the bank with Ctrl-C or kill -9,
      start it again, and the money is still there.
      """;

  private Bank() {}

  /**
   * Runs the bank until the process is told to end: alone, or in the cluster that is configured.
   */
  public static void main(String[] args) throws InterruptedException {
    if (args.length > 0) {
      System.err.println("The bank takes no arguments. Its settings are in docs/bank.md.");
      System.exit(2);
    }
    Config config = ConfigFactory.load();
    try (Cluster cluster = Cluster.join(config)) {
      Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
      System.out.printf(WELCOME, start(cluster, config));
      cluster.node().awaitTermination();
    } catch (JournalException | ConfigException | IllegalStateException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  /**
   * Hosts the bank and serves its API until the cluster's node closes.
   *
   * @return the address of the API
   * @throws JournalException if the database cannot be opened
   * @throws IllegalStateException if the port cannot be bound
   */
  public static String start(Cluster cluster, Config config) {
    Config bank =
        config.withFallback(ConfigFactory.parseResources("bank.conf")).resolve().getConfig("bank");
    Node node = cluster.node();
    Journal journal =
        Journal.open(bank.getConfig("database").atPath("orrery.durable").withFallback(config));
    Thread.startVirtualThread(() -> closeAfter(node, journal));
    host(node, journal);
    String host = bank.getString("http.host");
    BankServer server = new BankServer(new BankApi(new Teller(node)));
    return "http://" + host + ":" + server.listen(node.vertx(), host, bank.getInt("http.port"));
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

  private static void closeAfter(Node node, Journal journal) {
    try (journal) {
      node.awaitTermination();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
