package dev.orrery.examples.bank;

import dev.orrery.Key;
import dev.orrery.Reply;
import java.util.Optional;
import java.util.function.Function;

/** What a transfer understands. The client chooses its id, so asking twice moves money once. */
sealed interface Transfer {
  Key<Transfer> KEY = Key.of("transfer", Transfer.class);

  /** What to move, between two different accounts that are open. */
  record Order(String from, String to, long amount) {}

  enum Status {
    /** Accepted; it will be finished whether or not anybody asks again. */
    PENDING,
    DONE,
    /** The money was not there. */
    REFUSED
  }

  record Receipt(Order order, Status status) {}

  /** Answers with the receipt of the first order that this id was given. */
  record Start(Order order, Reply<Receipt> reply) implements Transfer {}

  record GetReceipt(Reply<Optional<Receipt>> reply) implements Transfer {}

  /** A durable message from the account that had the last word. */
  record Finish(Status status) implements Transfer {}

  static Function<Reply<Receipt>, Transfer> start(Order order) {
    return reply -> new Start(order, reply);
  }

  static Function<Reply<Optional<Receipt>>, Transfer> receipt() {
    return GetReceipt::new;
  }
}
