package dev.orrery.examples.bank;

import dev.orrery.CallException;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.examples.bank.Transfer.Order;
import dev.orrery.examples.bank.Transfer.Receipt;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The bank as blocking calls, from any node. Every request is idempotent, so it simply asks again
 * after any failure, for long enough to outlast a fail-over.
 */
final class Teller {
  private static final Duration PATIENCE = Duration.ofSeconds(25);
  private static final long LONGEST_PAUSE_MILLIS = 200;

  private final Entities<Account> accounts;
  private final Entities<Transfer> transfers;
  private final Handle<Audit> auditor;

  Teller(Node node) {
    accounts = node.entities(Account.KEY);
    transfers = node.entities(Transfer.KEY);
    auditor = node.lookup(Audit.KEY);
  }

  boolean open(String account, long balance) throws InterruptedException {
    return insist(accounts.get(account), Account.open(balance), any -> true);
  }

  Optional<Long> balance(String account) throws InterruptedException {
    return insist(accounts.get(account), Account.balance(), any -> true);
  }

  Receipt transfer(String id, Order order) throws InterruptedException {
    return insist(
        transfers.get(id),
        Transfer.start(order),
        receipt -> receipt.status() != Transfer.Status.PENDING);
  }

  Optional<Receipt> receipt(String id) throws InterruptedException {
    return insist(transfers.get(id), Transfer.receipt(), any -> true);
  }

  Audit.Report audit() throws InterruptedException {
    return insist(auditor, Audit.report(), any -> true);
  }

  private static <M, R> R insist(Handle<M> to, Function<Reply<R>, M> request, Predicate<R> isFinal)
      throws InterruptedException {
    long start = System.nanoTime();
    for (long pause = 5; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      boolean lastTry = System.nanoTime() - start > PATIENCE.toNanos();
      try {
        R answer = to.call(request);
        if (lastTry || isFinal.test(answer)) {
          return answer;
        }
      } catch (CallException e) {
        if (lastTry) {
          throw e;
        }
      }
      Thread.sleep(pause);
    }
  }
}
