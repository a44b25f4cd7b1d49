package dev.orrery.drills.compat.app;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import java.time.Duration;

/** An amount is pending when it is booked, and a reminder moves it to the balance. */
final class Account implements DurableService<Account.Command, Account.Event, Account.Funds> {
  static final DurableType<Command, Event, Funds> TYPE =
      DurableType.of(Key.of("account", Command.class), Event.class, Funds.class).snapshotEvery(5);

  sealed interface Command {}

  /** Answered with where it was booked. */
  record Book(long amount, Reply<String> place) implements Command {}

  record Settle(String reminder) implements Command {}

  record Read(Reply<Funds> funds) implements Command {}

  sealed interface Event {}

  record Booked(long amount) implements Event {}

  record Settled() implements Event {}

  record Funds(long balance, long pending) {}

  @Override
  public Funds initial() {
    return new Funds(0, 0);
  }

  @Override
  public Funds apply(Funds funds, Event event) {
    return switch (event) {
      case Booked(long amount) -> new Funds(funds.balance(), funds.pending() + amount);
      case Settled() -> new Funds(funds.balance() + funds.pending(), 0);
    };
  }

  @Override
  public void receive(DurableContext<Command, Event, Funds> context, Command command) {
    switch (command) {
      case Book(long amount, Reply<String> place) -> {
        context.commit(c -> c.event(new Booked(amount)).remind("settle", Duration.ofMillis(500)));
        place.complete(LedgerNode.place(context.node()));
      }
      case Settle(String reminder) ->
          context.commit(c -> c.event(new Settled()).cancelReminder(reminder));
      case Read(Reply<Funds> funds) -> funds.complete(context.state());
    }
  }
}
