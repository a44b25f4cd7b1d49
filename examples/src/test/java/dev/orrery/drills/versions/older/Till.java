package dev.orrery.drills.versions.older;

import dev.orrery.Reply;
import dev.orrery.drills.versions.Teller;

/** The first version. The wire does not name packages, so the other is this protocol too. */
sealed interface Till extends Teller.Echoed {
  record Deposit(long amount, Reply<String> reply) implements Till {}

  record Withdraw(long amount, Reply<String> reply) implements Till {}
}
