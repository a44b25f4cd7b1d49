package dev.orrery.examples.bank;

import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.examples.bank.Transfer.Order;
import dev.orrery.examples.bank.Transfer.Receipt;
import dev.orrery.examples.bank.Transfer.Status;
import java.util.Optional;

/** One transfer. Accepting it sets the money moving, and an account says how it ended. */
final class TransferService
    implements DurableService<Transfer, TransferService.Event, Optional<Receipt>> {
  static final DurableType<Transfer, Event, Optional<Receipt>> TYPE =
      DurableType.withoutSnapshots(Transfer.KEY, Event.class);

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
              c ->
                  c.event(new Accepted(order))
                      .tell(
                          AccountService.TYPE,
                          order.from(),
                          new Account.Withdraw(context.id(), order.to(), order.amount())));
        }
        reply.complete(context.state().orElseThrow());
      }
      case Transfer.Finish(Status status) -> context.persist(new Finished(status));
      case Transfer.GetReceipt(Reply<Optional<Receipt>> reply) -> reply.complete(context.state());
    }
  }
}
