package dev.orrery.examples.demo;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import java.util.function.Function;

/** A durable entity: its balance is the sum of the deposits in the journal. */
final class Account implements DurableService<Account.Message, Account.Deposited, Long> {
  static final Key<Message> KEY = Key.of("account", Message.class);
  static final DurableType<Message, Deposited, Long> TYPE =
      DurableType.of(KEY, Deposited.class, Long.class);

  sealed interface Message {}

  record Deposit(long amount, Reply<Statement> reply) implements Message {}

  record Show(Reply<Statement> reply) implements Message {}

  record Statement(long balance, String node) {}

  record Deposited(long amount) {}

  static Function<Reply<Statement>, Message> deposit(long amount) {
    return reply -> new Deposit(amount, reply);
  }

  @Override
  public Long initial() {
    return 0L;
  }

  @Override
  public Long apply(Long balance, Deposited event) {
    return balance + event.amount();
  }

  @Override
  public void receive(DurableContext<Message, Deposited, Long> context, Message message) {
    String here = context.node().name();
    switch (message) {
      case Deposit(long amount, Reply<Statement> reply) ->
          reply.complete(new Statement(context.persist(new Deposited(amount)), here));
      case Show(Reply<Statement> reply) -> reply.complete(new Statement(context.state(), here));
    }
  }
}
