package dev.orrery.examples.shop;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import java.util.HashMap;
import java.util.Map;

/** One product's stock. Its events name no customer, so they outlive an erasure. */
final class Stock implements DurableService<Stock.Message, Stock.Event, Stock.State> {
  static final DurableType<Message, Event, State> TYPE =
      DurableType.of(Key.of("stock", Message.class), Event.class, State.class);

  sealed interface Message {}

  /** Adds to the stock, or with 0 only looks. */
  record Add(long quantity, Reply<Level> reply) implements Message {}

  record Reserve(String order, long quantity) implements Message {}

  /** Does nothing for an order that holds nothing. */
  record Release(String order) implements Message {}

  record Sell(String order) implements Message {}

  record Level(long available, long reserved) {}

  sealed interface Event {}

  record Added(long quantity) implements Event {}

  record Held(String order, long quantity) implements Event {}

  record Released(String order, long quantity) implements Event {}

  record Sold(String order, long quantity) implements Event {}

  /** The map is changed in place. */
  record State(long available, Map<String, Long> held) {}

  @Override
  public State initial() {
    return new State(0, new HashMap<>());
  }

  @Override
  public State apply(State stock, Event event) {
    long change =
        switch (event) {
          case Added(long quantity) -> quantity;
          case Held(String order, long quantity) -> {
            stock.held.put(order, quantity);
            yield -quantity;
          }
          case Released(String order, long quantity) -> {
            stock.held.remove(order);
            yield quantity;
          }
          case Sold sold -> {
            stock.held.remove(sold.order);
            yield 0;
          }
        };
    return new State(stock.available + change, stock.held);
  }

  @Override
  public void receive(DurableContext<Message, Event, State> context, Message message) {
    State stock = context.state();
    switch (message) {
      case Add(long quantity, var reply) -> {
        State after = quantity == 0 ? stock : context.persist(new Added(quantity));
        long reserved = after.held.values().stream().mapToLong(Long::longValue).sum();
        reply.complete(new Level(after.available, reserved));
      }
      case Reserve(String order, long quantity) ->
          context.commit(
              c -> {
                boolean granted = quantity <= stock.available;
                if (granted) {
                  c.event(new Held(order, quantity));
                }
                c.tell(Order.TYPE, order, new Order.Reservation(context.id(), granted));
              });
      case Release(String order) -> {
        Long quantity = stock.held.get(order);
        if (quantity != null) {
          context.persist(new Released(order, quantity));
        }
      }
      case Sell(String order) ->
          context.persist(new Sold(order, stock.held.getOrDefault(order, 0L)));
    }
  }
}
