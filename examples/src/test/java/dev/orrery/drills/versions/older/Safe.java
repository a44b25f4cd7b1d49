package dev.orrery.drills.versions.older;

import dev.orrery.Reply;

/** Another protocol, with a variant that looks just like the till's. */
sealed interface Safe {
  record Deposit(long amount, Reply<String> reply) implements Safe {}
}
