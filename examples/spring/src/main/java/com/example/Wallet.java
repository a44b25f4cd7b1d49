package com.example;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import org.springframework.beans.factory.annotation.Value;

/** One instance for each id, on some node. Its constructor takes beans and values. */
record Wallet(@Value("${wallet.limit}") long limit)
    implements DurableService<Wallet.Deposit, Wallet.Deposited, Long> {
  static final DurableType<Deposit, Deposited, Long> TYPE =
      DurableType.of(Key.of("wallet", Deposit.class), Deposited.class, Long.class);

  record Deposit(long amount, Reply<Long> balance) {}

  record Deposited(long amount) {}

  @Override
  public Long initial() {
    return 0L;
  }

  @Override
  public Long apply(Long balance, Deposited event) {
    return balance + event.amount();
  }

  @Override
  public void receive(DurableContext<Deposit, Deposited, Long> context, Deposit deposit) {
    if (deposit.amount() < 1 || deposit.amount() > limit) {
      deposit.balance().fail(new IllegalArgumentException("Deposit from 1 to " + limit));
    } else {
      deposit.balance().complete(context.persist(new Deposited(deposit.amount())));
    }
  }
}
