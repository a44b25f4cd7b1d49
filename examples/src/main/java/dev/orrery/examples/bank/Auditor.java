package dev.orrery.examples.bank;

import dev.orrery.Dispatcher;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.durable.Journal;
import dev.orrery.durable.StoredEvent;
import dev.orrery.examples.bank.AccountService.Declined;
import dev.orrery.examples.bank.AccountService.Deposited;
import dev.orrery.examples.bank.AccountService.Event;
import dev.orrery.examples.bank.AccountService.Opened;
import dev.orrery.examples.bank.AccountService.Withdrawn;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A projection: it keeps its own books from the accounts' events, and checks each against them. */
final class Auditor implements Service<Audit> {
  private static final int PAGE = 1000;

  private final Journal journal;
  private final Map<String, Long> balances = new HashMap<>();
  private final Map<String, Long> inTransit = new HashMap<>();
  private final Set<String> deposited = new HashSet<>();
  private long offset;
  private long opened;
  private long violations;

  Auditor(Journal journal) {
    this.journal = journal;
  }

  @Override
  public Dispatcher dispatcher() {
    return Dispatcher.sequential();
  }

  @Override
  public void onStart(ServiceContext<Audit> context) {
    context.every(Duration.ofSeconds(5), new Audit.CatchUp());
  }

  @Override
  public void receive(ServiceContext<Audit> context, Audit message) {
    List<StoredEvent<Event>> page;
    do {
      page = journal.read(AccountService.TYPE, offset, PAGE);
      for (StoredEvent<Event> stored : page) {
        if (!book(stored.id(), stored.event())) {
          violations++;
          context.log().error("Account {} breaks the books with {}", stored.id(), stored.event());
        }
        offset = stored.offset();
      }
    } while (page.size() == PAGE);
    if (message instanceof Audit.GetReport(Reply<Audit.Report> reply)) {
      reply.complete(
          new Audit.Report(
              balances.size(),
              opened,
              sum(balances),
              sum(inTransit),
              deposited.size(),
              violations));
    }
  }

  /** Returns whether the event was in order. */
  private boolean book(String account, Event event) {
    return switch (event) {
      case Opened(long balance) -> {
        opened += balance;
        yield balances.put(account, balance) == null;
      }
      case Withdrawn(String transfer, long amount) -> {
        boolean covered = balances.merge(account, -amount, Long::sum) >= 0;
        yield inTransit.put(transfer, amount) == null && !deposited.contains(transfer) && covered;
      }
      case Deposited(String transfer, long amount) -> {
        balances.merge(account, amount, Long::sum);
        deposited.add(transfer);
        yield inTransit.remove(transfer, amount);
      }
      case Declined declined -> true;
    };
  }

  private static long sum(Map<String, Long> amounts) {
    return amounts.values().stream().mapToLong(Long::longValue).sum();
  }
}
