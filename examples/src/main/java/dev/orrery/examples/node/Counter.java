package dev.orrery.examples.node;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import java.util.function.Function;

/** Adds to a total that is kept in memory, and so starts again from 0 when its service moves. */
record Counter(long amount, Reply<Total> reply) {
  /** An entity for each id. */
  static final Key<Counter> BY_ID = Key.of("counter", Counter.class);

  /** A singleton. */
  static final Key<Counter> TICKETS = Key.of("tickets", Counter.class);

  record Total(String node, long value) {}

  static Function<Reply<Total>, Counter> add(long amount) {
    return reply -> new Counter(amount, reply);
  }

  static final class Tally implements Service<Counter> {
    private long total;

    @Override
    public void receive(ServiceContext<Counter> context, Counter message) {
      total += message.amount();
      message.reply().complete(new Total(context.node().name(), total));
    }
  }
}
