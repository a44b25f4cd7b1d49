package dev.orrery.examples.shop;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.ValueService;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One customer's cart. Nobody needs its history, so it is plain state. */
final class Cart implements ValueService<Cart.Message, Cart.State> {
  static final DurableType<Message, State, State> TYPE =
      DurableType.value(Key.of("cart", Message.class), State.class);

  static final int MAX_PRODUCTS = 100;

  sealed interface Message {}

  /** A quantity of 0 takes the product out. Answers with nothing if the cart is full. */
  record Put(String product, long quantity, Reply<Optional<State>> reply) implements Message {}

  record Get(Reply<State> reply) implements Message {}

  /** Answers false if the cart is empty. */
  record CheckOut(String order, String email, Reply<Boolean> reply) implements Message {}

  /** Erases the cart and the customer's orders, and answers how many those were. */
  record Erase(Reply<Integer> reply) implements Message {}

  record State(Map<String, Long> items, List<String> orders) {}

  @Override
  public State initial() {
    return new State(Map.of(), List.of());
  }

  @Override
  public void receive(DurableContext<Message, State, State> context, Message message) {
    State cart = context.state();
    switch (message) {
      case Put(String product, long quantity, var reply) -> {
        Map<String, Long> items = new LinkedHashMap<>(cart.items);
        items.compute(product, (key, before) -> quantity == 0 ? null : quantity);
        reply.complete(
            items.size() > MAX_PRODUCTS
                ? Optional.empty()
                : Optional.of(context.persist(new State(items, cart.orders))));
      }
      case Get(var reply) -> reply.complete(cart);
      case CheckOut(String order, String email, var reply) -> {
        if (!cart.items.isEmpty()) {
          List<String> orders = Stream.concat(cart.orders.stream(), Stream.of(order)).toList();
          context.commit(
              c ->
                  c.event(new State(Map.of(), orders))
                      .tell(Order.TYPE, order, new Order.Place(email, cart.items)));
        }
        reply.complete(!cart.items.isEmpty());
      }
      case Erase(var reply) -> {
        context.commit(
            c -> {
              c.erase();
              cart.orders.forEach(order -> c.tell(Order.TYPE, order, new Order.Erase()));
            });
        reply.complete(cart.orders.size());
      }
    }
  }
}
