package dev.orrery.benchmarks.orrery;

import dev.orrery.Reply;
import dev.orrery.Spec;
import java.util.function.Function;

/** Asks for the number after this one. */
record Next(long number, Reply<Long> reply) {
  /** A service on the workers that answers. */
  static final Spec<Next> CALLEE =
      Spec.of(Next.class, () -> (context, next) -> next.reply().complete(next.number() + 1));

  static Function<Reply<Long>, Next> after(long number) {
    return reply -> new Next(number, reply);
  }
}
