package dev.orrery.drills.versions.newer;

import dev.orrery.Reply;
import dev.orrery.WireDefault;
import dev.orrery.drills.versions.Teller;
import java.util.Optional;

/** The second version: two more fields, one renamed without care, and one more variant. */
sealed interface Till extends Teller.Echoed {
  record Deposit(
      long amount, @WireDefault("EUR") String currency, Optional<String> note, Reply<String> reply)
      implements Till {}

  record Withdraw(long cents, Reply<String> reply) implements Till {}

  record Freeze(Reply<String> reply) implements Till {}
}
