package dev.orrery.examples.bank;

import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.examples.bank.Transfer.Finish;
import dev.orrery.examples.bank.Transfer.Status;
import java.util.Optional;

/** One account. Each step of a transfer is booked in the commit that sends the next. */
final class AccountService
    implements DurableService<Account, AccountService.Event, AccountService.Book> {
  static final DurableType<Account, Event, Book> TYPE =
      DurableType.of(Account.KEY, Event.class, Book.class).snapshotVersion(2);

  sealed interface Event {}

  record Opened(long balance) implements Event {}

  record Withdrawn(String transfer, long amount) implements Event {}

  record Deposited(String transfer, long amount) implements Event {}

  record Declined(String transfer) implements Event {}

  record Book(Optional<Long> openedWith, long balance) {}

  @Override
  public Book initial() {
    return new Book(Optional.empty(), 0);
  }

  @Override
  public Book apply(Book book, Event event) {
    return switch (event) {
      case Opened(long balance) -> new Book(Optional.of(balance), balance);
      case Withdrawn out -> new Book(book.openedWith, book.balance - out.amount);
      case Deposited in -> new Book(book.openedWith, Math.addExact(book.balance, in.amount));
      case Declined declined -> book;
    };
  }

  @Override
  public void receive(DurableContext<Account, Event, Book> context, Account message) {
    Book book = context.state();
    switch (message) {
      case Account.Open(long balance, Reply<Boolean> reply) -> {
        Book opened = book.openedWith.isEmpty() ? context.persist(new Opened(balance)) : book;
        reply.complete(opened.openedWith.equals(Optional.of(balance)));
      }
      case Account.Withdraw(String id, String to, long amount) when amount <= book.balance ->
          context.commit(
              c ->
                  c.event(new Withdrawn(id, amount))
                      .tell(TYPE, to, new Account.Deposit(id, amount)));
      case Account.Withdraw(String id, String to, long amount) ->
          context.commit(
              c ->
                  c.event(new Declined(id))
                      .tell(TransferService.TYPE, id, new Finish(Status.REFUSED)));
      case Account.Deposit(String id, long amount) ->
          context.commit(
              c ->
                  c.event(new Deposited(id, amount))
                      .tell(TransferService.TYPE, id, new Finish(Status.DONE)));
      case Account.GetBalance(Reply<Optional<Long>> reply) ->
          reply.complete(book.openedWith.isEmpty() ? Optional.empty() : Optional.of(book.balance));
    }
  }
}
