package dev.orrery.examples.shop;

import static dev.orrery.examples.http.Input.id;
import static dev.orrery.examples.http.Input.number;
import static dev.orrery.examples.http.Input.object;

import dev.orrery.Entities;
import dev.orrery.Node;
import dev.orrery.durable.Journal;
import dev.orrery.durable.StoredEvent;
import dev.orrery.examples.http.JsonServer;
import dev.orrery.examples.http.Response;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the HTTP API's requests mean. It blocks, so each request needs a thread of its own. */
final class ShopApi implements JsonServer.Api {
  private static final long MAX_QUANTITY = 1_000_000;
  private static final Pattern RESOURCE =
      Pattern.compile("/(stock|carts|checkouts|orders|payments|customers)/(.*)");
  private static final Pattern EMAIL = Pattern.compile("[\\p{Graph}&&[^@]]{1,64}@[\\w.-]{1,255}");
  private static final String ROUTES =
      "The API is GET and POST /stock/PRODUCT, GET and PUT /carts/CUSTOMER, POST /checkouts/CUSTOMER,"
          + " GET /orders/ID, POST /payments/ID, DELETE /customers/CUSTOMER and GET /best-sellers";

  private final Journal journal;
  private final Entities<Cart.Message> carts;
  private final Entities<Order.Message> orders;
  private final Entities<Stock.Message> stock;

  ShopApi(Node node, Journal journal) {
    this.journal = journal;
    carts = node.entities(Cart.TYPE.key());
    orders = node.entities(Order.TYPE.key());
    stock = node.entities(Stock.TYPE.key());
  }

  @Override
  public Response answer(String method, String path, Buffer body) {
    Matcher resource = RESOURCE.matcher(path);
    if (!resource.matches()) {
      return (method + " " + path).equals("GET /best-sellers")
          ? bestSellers()
          : Response.error(404, ROUTES);
    }
    String id = id("The id", resource.group(2));
    return switch (method + " " + resource.group(1)) {
      case "GET stock" -> addStock(id, 0);
      case "POST stock" -> addStock(id, number(object(body), "add", 1, MAX_QUANTITY));
      case "GET carts" -> cart(carts.get(id).call(Cart.Get::new));
      case "PUT carts" -> put(id, object(body));
      case "POST checkouts" -> checkOut(id, object(body));
      case "GET orders" -> order(id);
      case "POST payments" -> pay(id);
      case "DELETE customers" ->
          new Response(202, JsonObject.of("orders", carts.get(id).<Integer>call(Cart.Erase::new)));
      default -> Response.error(405, ROUTES);
    };
  }

  private Response addStock(String product, long quantity) {
    Stock.Level level = stock.get(product).call(reply -> new Stock.Add(quantity, reply));
    return new Response(
        200, JsonObject.of("available", level.available(), "reserved", level.reserved()));
  }

  private Response put(String customer, JsonObject body) {
    String product = id("\"product\"", body.getValue("product"));
    long quantity = number(body, "quantity", 0, MAX_QUANTITY);
    Optional<Cart.State> cart =
        carts.get(customer).call(reply -> new Cart.Put(product, quantity, reply));
    return cart.map(ShopApi::cart)
        .orElse(Response.error(409, "A cart holds at most " + Cart.MAX_PRODUCTS + " products"));
  }

  private static Response cart(Cart.State cart) {
    return new Response(200, JsonObject.of("items", cart.items(), "orders", cart.orders()));
  }

  private Response checkOut(String customer, JsonObject body) {
    if (!(body.getValue("email") instanceof String email && EMAIL.matcher(email).matches())) {
      return Response.error(400, "\"email\" must be an address such as ada@example.org");
    }
    String order = UUID.randomUUID().toString(); // An erased id stays, so it names nobody.
    boolean placed = carts.get(customer).call(reply -> new Cart.CheckOut(order, email, reply));
    return placed
        ? new Response(202, JsonObject.of("order", order))
        : Response.error(409, "The cart is empty; GET /carts/" + customer + " lists its orders");
  }

  private Response order(String id) {
    Order.State order = orders.get(id).call(Order.Get::new);
    if (order.status() == Order.Status.UNKNOWN) {
      return Response.missing("order", id);
    }
    JsonArray history = new JsonArray();
    for (StoredEvent<Order.Event> stored : journal.read(Order.TYPE, id, 1, 2 * Cart.MAX_PRODUCTS)) {
      history.add(JsonObject.of("time", stored.time(), "event", stored.event().toString()));
    }
    return new Response(
        200,
        JsonObject.of("status", word(order.status()), "items", order.items(), "history", history));
  }

  private Response pay(String id) {
    Order.Status status = orders.get(id).call(Order.Pay::new);
    return switch (status) {
      case PAID -> new Response(200, JsonObject.of("status", word(status)));
      case UNKNOWN -> Response.missing("order", id);
      case RESERVING, RESERVED -> Response.error(409, "Its stock is not reserved yet; try again");
      case CANCELLED -> Response.error(410, "The order is cancelled");
    };
  }

  private Response bestSellers() {
    JsonArray top = new JsonArray();
    journal
        .query(BestSellers::top)
        .forEach(row -> top.add(JsonObject.of("product", row.product(), "sold", row.sold())));
    return new Response(200, JsonObject.of("bestSellers", top));
  }

  private static String word(Order.Status status) {
    return status.name().toLowerCase(Locale.ROOT);
  }
}
