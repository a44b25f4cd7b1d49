package dev.orrery.drills.compat.app;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;

/** The singleton that gives each transfer its number. */
final class Cashier implements DurableService<Cashier.Issue, Cashier.Issued, Cashier.Count> {
  static final DurableType<Issue, Issued, Count> TYPE =
      DurableType.of(Key.of("cashier", Issue.class), Issued.class, Count.class);

  record Issue(Reply<Receipt> receipt) {}

  record Receipt(long number, String place) {}

  record Issued() {}

  record Count(long receipts) {}

  @Override
  public Count initial() {
    return new Count(0);
  }

  @Override
  public Count apply(Count count, Issued issued) {
    return new Count(count.receipts() + 1);
  }

  @Override
  public void receive(DurableContext<Issue, Issued, Count> context, Issue issue) {
    long number = context.persist(new Issued()).receipts();
    issue.receipt().complete(new Receipt(number, LedgerNode.place(context.node())));
  }
}
