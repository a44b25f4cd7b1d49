package dev.orrery.examples.demo;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;

/** Counts numbered messages, and those that are not in their place. */
final class Inspector implements Service<Inspector.Message> {
  sealed interface Message {}

  record Numbered(long number) implements Message {}

  record Report(Reply<Findings> reply) implements Message {}

  record Findings(long received, long outOfOrder) {}

  private long received;
  private long outOfOrder;

  static Key<Message> on(String planet) {
    return Key.of(planet + "-inspector", Message.class);
  }

  @Override
  public void receive(ServiceContext<Message> context, Message message) {
    switch (message) {
      case Numbered(long number) -> {
        received++;
        if (number != received) {
          outOfOrder++;
        }
      }
      case Report(Reply<Findings> reply) -> reply.complete(new Findings(received, outOfOrder));
    }
  }
}
