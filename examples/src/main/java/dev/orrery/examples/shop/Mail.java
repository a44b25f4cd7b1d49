package dev.orrery.examples.shop;

import dev.orrery.durable.Projection;
import dev.orrery.durable.StoredEvent;
import java.util.function.Consumer;

/** Tells customers how their orders ended. After a crash, one may get the same mail twice. */
record Mail(Consumer<String> server) implements Projection.Subscriber<Order.Event> {
  @Override
  public void handle(StoredEvent<Order.Event> stored) {
    if (stored.event() instanceof Order.Paid(String email)) {
      server.accept("Mail to %s: order %s is on its way.".formatted(email, stored.id()));
    } else if (stored.event() instanceof Order.Cancelled(String email, String reason)) {
      server.accept(
          "Mail to %s: order %s is cancelled, as %s.".formatted(email, stored.id(), reason));
    }
  }
}
