package dev.orrery.cluster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.CallException;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.cluster.internal.simulation.Trial;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The bug that docs/testing.md finds and mends. */
class RetryTest {
  record Deposit(String transfer, long amount, Reply<Long> reply) {}

  record Deposited(String transfer, long amount) {}

  static final Key<Deposit> WALLETS = Key.of("wallet", Deposit.class);

  static final class Wallet implements DurableService<Deposit, Deposited, Long> {
    static final DurableType<Deposit, Deposited, Long> TYPE =
        DurableType.of(WALLETS, Deposited.class, Long.class);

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
      deposit.reply().complete(context.persist(new Deposited("", deposit.amount())));
    }
  }

  record Book(Map<String, Long> deposits) {}

  static final class MendedWallet implements DurableService<Deposit, Deposited, Book> {
    static final DurableType<Deposit, Deposited, Book> TYPE =
        DurableType.of(WALLETS, Deposited.class, Book.class);

    @Override
    public Book initial() {
      return new Book(new HashMap<>());
    }

    @Override
    public Book apply(Book book, Deposited event) {
      book.deposits().put(event.transfer(), event.amount());
      return book;
    }

    @Override
    public void receive(DurableContext<Deposit, Deposited, Book> context, Deposit deposit) {
      if (!context.state().deposits().containsKey(deposit.transfer())) {
        context.persist(new Deposited(deposit.transfer(), deposit.amount()));
      }
      deposit.reply().complete(context.state().deposits().values().stream().reduce(0L, Long::sum));
    }
  }

  private static void buggy(TestMember member) {
    member.journal().entities(member, Wallet.TYPE, Wallet::new, Hosting.anywhere());
  }

  private static void mended(TestMember member) {
    member.journal().entities(member, MendedWallet.TYPE, MendedWallet::new, Hosting.anywhere());
  }

  private static long transfer(TestCluster cluster, String id, long amount) {
    while (true) {
      Handle<Deposit> bob = cluster.member(0).node().entities(WALLETS).get("bob");
      try {
        return bob.call(reply -> new Deposit(id, amount, reply));
      } catch (CallException e) {
        cluster.advance(Duration.ofSeconds(1));
      }
    }
  }

  private static void payTwentyTimes(long seed, Consumer<TestMember> setup, Duration chaos) {
    try (TestCluster cluster = TestCluster.start(seed, 3, setup)) {
      cluster.chaos(chaos);
      for (int i = 1; i <= 20; i++) {
        assertThat(transfer(cluster, "t" + i, 10)).as("bob's balance").isEqualTo(10L * i);
        cluster.advance(Duration.ofSeconds(1));
      }
    }
  }

  @Test
  void aRetryWithoutAnIdPassesAPlainTest() {
    payTwentyTimes(1, RetryTest::buggy, Duration.ZERO);
  }

  @Test
  void itPaysTwiceUnderSomeSeed() {
    assertThatThrownBy(
            () ->
                Trial.seeds(
                    100, seed -> payTwentyTimes(seed, RetryTest::buggy, Duration.ofMinutes(1))))
        .hasMessageContainingAll(
            "Run it alone with -Dorrery.seed=",
            "bob's balance",
            "Faults so far:",
            "wallet/bob",
            "handles Deposit[");
  }

  @Test
  void withAnIdItPaysOnce() {
    Trial.seeds(4, seed -> payTwentyTimes(seed, RetryTest::mended, Duration.ofMinutes(1)));
  }
}
