package dev.orrery.examples.bank;

import dev.orrery.Key;
import dev.orrery.Reply;
import java.util.Optional;
import java.util.function.Function;

/** What an account understands. Sending any of these twice does what sending it once does. */
sealed interface Account {
  Key<Account> KEY = Key.of("account", Account.class);

  /** Answers false if the account was opened before with another balance. */
  record Open(long balance, Reply<Boolean> reply) implements Account {}

  /** Answers false, now and at every repeat, if the money was not there the first time. */
  record Withdraw(String transfer, long amount, Reply<Boolean> reply) implements Account {}

  /** Answers with the balance. */
  record Deposit(String transfer, long amount, Reply<Long> reply) implements Account {}

  /** Answers with nothing if the account was never opened. */
  record GetBalance(Reply<Optional<Long>> reply) implements Account {}

  static Function<Reply<Boolean>, Account> open(long balance) {
    return reply -> new Open(balance, reply);
  }

  static Function<Reply<Boolean>, Account> withdraw(String transfer, long amount) {
    return reply -> new Withdraw(transfer, amount, reply);
  }

  static Function<Reply<Long>, Account> deposit(String transfer, long amount) {
    return reply -> new Deposit(transfer, amount, reply);
  }

  static Function<Reply<Optional<Long>>, Account> balance() {
    return GetBalance::new;
  }
}
