package dev.orrery.examples.bank;

import dev.orrery.CallException;
import dev.orrery.Entities;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.examples.bank.Transfer.Order;
import dev.orrery.examples.bank.Transfer.Receipt;
import dev.orrery.examples.bank.Transfer.Status;
import java.time.Duration;
import java.util.Optional;

/**
 * One transfer: withdraw, then deposit. Both calls may be repeated, so after any failure it starts
 * again from the top, prompted by the client's retry or else by its reminder.
 */
final class TransferService
    implements DurableService<Transfer, TransferService.Event, Optional<Receipt>> {
  static final DurableType<Transfer, Event, Optional<Receipt>> TYPE =
      DurableType.withoutSnapshots(Transfer.KEY, Event.class);

  private static final String REMINDER = "resume";
  private static final Duration RESUME_EVERY = Duration.ofSeconds(5);
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(2);

  sealed interface Event {}

  record Accepted(Order order) implements Event {}

  record Finished(Status status) implements Event {}

  @Override
  public Optional<Receipt> initial() {
    return Optional.empty();
  }

  @Override
  public Optional<Receipt> apply(Optional<Receipt> receipt, Event event) {
    return switch (event) {
      case Accepted(Order order) -> Optional.of(new Receipt(order, Status.PENDING));
      case Finished(Status status) -> receipt.map(old -> new Receipt(old.order(), status));
    };
  }

  @Override
  public void receive(
      DurableContext<Transfer, Event, Optional<Receipt>> context, Transfer message) {
    switch (message) {
      case Transfer.Start(Order order, Reply<Receipt> reply) -> {
        if (context.state().isEmpty()) {
          context.commit(
              changes ->
                  changes.event(new Accepted(order)).remind(REMINDER, RESUME_EVERY, RESUME_EVERY));
        }
        settle(context);
        reply.complete(context.state().orElseThrow());
      }
      case Transfer.Resume() -> settle(context);
      case Transfer.GetReceipt(Reply<Optional<Receipt>> reply) -> reply.complete(context.state());
    }
  }

  private static void settle(DurableContext<Transfer, Event, Optional<Receipt>> context) {
    Receipt receipt = context.state().orElseThrow();
    if (receipt.status() != Status.PENDING) {
      return;
    }
    Order order = receipt.order();
    Entities<Account> accounts = context.node().entities(Account.KEY);
    try {
      boolean covered =
          accounts
              .get(order.from())
              .call(Account.withdraw(context.id(), order.amount()), CALL_TIMEOUT);
      if (covered) {
        accounts.get(order.to()).call(Account.deposit(context.id(), order.amount()), CALL_TIMEOUT);
      }
      Status status = covered ? Status.DONE : Status.REFUSED;
      context.commit(changes -> changes.event(new Finished(status)).cancelReminder(REMINDER));
    } catch (CallException e) {
      context.log().debug("Still pending: {}", e.getMessage());
    }
  }
}
