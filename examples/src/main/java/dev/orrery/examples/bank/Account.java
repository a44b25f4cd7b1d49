package dev.orrery.examples.bank;

import dev.orrery.Key;
import dev.orrery.Reply;
import java.util.Optional;
import java.util.function.Function;

/** What an account understands. */
sealed interface Account {
  Key<Account> KEY = Key.of("account", Account.class);

  /** Answers false if the account was opened before with another balance. */
  record Open(long balance, Reply<Boolean> reply) implements Account {}

  /** A durable message from a transfer. */
  record Withdraw(String transfer, String to, long amount) implements Account {}

  /** A durable message from the account that paid. */
  record Deposit(String transfer, long amount) implements Account {}

  /** Answers with nothing if the account was never opened. */
  record GetBalance(Reply<Optional<Long>> reply) implements Account {}

  static Function<Reply<Boolean>, Account> open(long balance) {
    return reply -> new Open(balance, reply);
  }

  static Function<Reply<Optional<Long>>, Account> balance() {
    return GetBalance::new;
  }
}
