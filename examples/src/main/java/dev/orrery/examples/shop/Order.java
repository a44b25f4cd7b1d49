package dev.orrery.examples.shop;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.Changes;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import java.time.Duration;
import java.util.Map;

/** One order: it reserves its stock, and gives that back unless it is paid in time. */
final class Order implements DurableService<Order.Message, Order.Event, Order.State> {
  static final DurableType<Message, Event, State> TYPE =
      DurableType.of(Key.of("order", Message.class), Event.class, State.class);

  private static final String DEADLINE = "deadline";

  sealed interface Message {}

  record Place(String email, Map<String, Long> items) implements Message {}

  /** The stock's answer to a reservation. */
  record Reservation(String product, boolean granted) implements Message {}

  /** Answers with the status afterwards, so paying twice is paying once. */
  record Pay(Reply<Status> reply) implements Message {}

  record Get(Reply<State> reply) implements Message {}

  record Expire() implements Message {}

  record Erase() implements Message {}

  sealed interface Event {}

  record Placed(String email, Map<String, Long> items) implements Event {}

  record Reserved(String product) implements Event {}

  record Paid(String email) implements Event {}

  record Cancelled(String email, String reason) implements Event {}

  enum Status {
    UNKNOWN,
    RESERVING,
    RESERVED,
    PAID,
    CANCELLED
  }

  record State(Status status, String email, Map<String, Long> items, int reserved) {
    boolean holdsStock() {
      return status == Status.RESERVING || status == Status.RESERVED;
    }
  }

  private final Duration paymentTimeout;

  Order(Duration paymentTimeout) {
    this.paymentTimeout = paymentTimeout;
  }

  @Override
  public State initial() {
    return new State(Status.UNKNOWN, "", Map.of(), 0);
  }

  @Override
  public State apply(State order, Event event) {
    return switch (event) {
      case Placed(String email, var items) -> new State(Status.RESERVING, email, items, 0);
      case Reserved reserved -> {
        Status status =
            order.reserved + 1 < order.items.size() ? Status.RESERVING : Status.RESERVED;
        yield new State(status, order.email, order.items, order.reserved + 1);
      }
      case Paid paid -> new State(Status.PAID, order.email, order.items, order.reserved);
      case Cancelled cancelled -> new State(Status.CANCELLED, order.email, order.items, 0);
    };
  }

  @Override
  public void receive(DurableContext<Message, Event, State> context, Message message) {
    State order = context.state();
    String id = context.id();
    switch (message) {
      case Place(String email, var items) ->
          context.commit(
              c -> {
                c.event(new Placed(email, items)).remind(DEADLINE, paymentTimeout);
                items.forEach(
                    (product, quantity) ->
                        c.tell(Stock.TYPE, product, new Stock.Reserve(id, quantity)));
              });
      case Reservation(String product, boolean granted) -> {
        if (!granted) {
          cancel(context, product + " is out of stock");
        } else if (order.status == Status.RESERVING) {
          context.persist(new Reserved(product));
        }
      }
      case Pay(var reply) -> {
        if (order.status == Status.RESERVED) {
          context.commit(
              c ->
                  tellStock(
                      c.event(new Paid(order.email)).cancelReminder(DEADLINE),
                      order,
                      new Stock.Sell(id)));
        }
        reply.complete(context.state().status);
      }
      case Get(var reply) -> reply.complete(order);
      case Expire() -> cancel(context, "it was not paid in time");
      case Erase() -> context.commit(c -> tellStock(c.erase(), order, new Stock.Release(id)));
    }
  }

  /** A release cannot overtake its reservation, since each pair's messages keep their order. */
  private static void cancel(DurableContext<Message, Event, State> context, String reason) {
    State order = context.state();
    if (order.holdsStock()) {
      context.commit(
          c ->
              tellStock(
                  c.event(new Cancelled(order.email, reason)).cancelReminder(DEADLINE),
                  order,
                  new Stock.Release(context.id())));
    }
  }

  private static void tellStock(Changes<Event> changes, State order, Stock.Message message) {
    order.items.keySet().forEach(product -> changes.tell(Stock.TYPE, product, message));
  }
}
