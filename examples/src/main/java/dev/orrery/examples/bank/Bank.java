package dev.orrery.examples.bank;

import dev.orrery.Host;
import dev.orrery.Hosting;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.Supervision;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Launcher;
import dev.orrery.durable.Journal;
import dev.orrery.durable.JournalException;
import dev.orrery.examples.http.Application;
import java.time.Duration;

/** Starts one node of the bank. Its settings are in {@code bank.conf}. */
public final class Bank {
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
    Application bank = new Application(launch, "bank");
    host(launch.node(), bank.openJournal());
    return bank.serve(new BankApi(new Teller(launch.node())));
  }

  static void host(Node node, Journal journal) {
    Host host = node.host();
    Hosting hosting = Hosting.anywhere();
    journal.entities(
        host, AccountService.TYPE, AccountService::new, hosting.passivation(Duration.ofMinutes(5)));
    journal.entities(
        host,
        TransferService.TYPE,
        TransferService::new,
        hosting.passivation(Duration.ofSeconds(10)));
    host.singleton(
        Audit.KEY,
        Spec.of(Audit.class, () -> new Auditor(journal))
            .supervised(Supervision.restart().on(JournalException.class, Supervision.resume())),
        Hosting.anywhere());
  }
}
