package dev.orrery.examples.bank;

import dev.orrery.Key;
import dev.orrery.Reply;
import java.util.function.Function;

/** What the auditor understands. */
sealed interface Audit {
  Key<Audit> KEY = Key.of("auditor", Audit.class);

  /**
   * The books at one point in the journal.
   *
   * @param opened the money that accounts were opened with
   * @param inTransit withdrawn and not yet deposited
   * @param transfers how many have been deposited
   * @param violations overdrafts, repeated withdrawals, and deposits that match no withdrawal
   */
  record Report(
      long accounts, long opened, long balances, long inTransit, long transfers, long violations) {}

  record GetReport(Reply<Report> reply) implements Audit {}

  record CatchUp() implements Audit {}

  static Function<Reply<Report>, Audit> report() {
    return GetReport::new;
  }
}
