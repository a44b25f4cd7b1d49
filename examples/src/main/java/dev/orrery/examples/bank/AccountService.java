package dev.orrery.examples.bank;

import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import java.util.HashSet;
import java.util.Optional;

/** One account. It remembers what it told each transfer, which makes a retry harmless. */
final class AccountService
    implements DurableService<Account, AccountService.Event, AccountService.Book> {
  static final DurableType<Account, Event, Book> TYPE =
      DurableType.of(Account.KEY, Event.class, Book.class);

  sealed interface Event {}

  record Opened(long balance) implements Event {}

  record Withdrawn(String transfer, long amount) implements Event {}

  record Deposited(String transfer, long amount) implements Event {}

  /** Stored too, or a late repeat could take money for a transfer that was reported as refused. */
  record Declined(String transfer) implements Event {}

  /** The sets are changed in place, so they are declared with a class that stays mutable. */
  record Book(
      Optional<Long> openedWith, long balance, HashSet<String> booked, HashSet<String> declined) {
    Book book(String transfer, long change) {
      booked.add(transfer);
      return new Book(openedWith, Math.addExact(balance, change), booked, declined);
    }
  }

  @Override
  public Book initial() {
    return new Book(Optional.empty(), 0, new HashSet<>(), new HashSet<>());
  }

  @Override
  public Book apply(Book book, Event event) {
    return switch (event) {
      case Opened(long balance) ->
          new Book(Optional.of(balance), balance, book.booked, book.declined);
      case Withdrawn(String transfer, long amount) -> book.book(transfer, -amount);
      case Deposited(String transfer, long amount) -> book.book(transfer, amount);
      case Declined(String transfer) -> {
        book.declined.add(transfer);
        yield book;
      }
    };
  }

  @Override
  public void receive(DurableContext<Account, Event, Book> context, Account message) {
    Book book = context.state();
    switch (message) {
      case Account.Open(long balance, Reply<Boolean> reply) -> {
        if (book.openedWith.isEmpty()) {
          book = context.persist(new Opened(balance));
        }
        reply.complete(book.openedWith.equals(Optional.of(balance)));
      }
      case Account.Withdraw(String transfer, long amount, Reply<Boolean> reply) -> {
        if (!book.booked.contains(transfer) && !book.declined.contains(transfer)) {
          boolean covered = amount <= book.balance;
          book =
              context.persist(covered ? new Withdrawn(transfer, amount) : new Declined(transfer));
        }
        reply.complete(book.booked.contains(transfer));
      }
      case Account.Deposit(String transfer, long amount, Reply<Long> reply) -> {
        if (!book.booked.contains(transfer)) {
          book = context.persist(new Deposited(transfer, amount));
        }
        reply.complete(book.balance);
      }
      case Account.GetBalance(Reply<Optional<Long>> reply) ->
          reply.complete(book.openedWith.isEmpty() ? Optional.empty() : Optional.of(book.balance));
    }
  }
}
