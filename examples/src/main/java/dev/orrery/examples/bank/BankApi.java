package dev.orrery.examples.bank;

import dev.orrery.CallException;
import dev.orrery.examples.bank.Transfer.Order;
import dev.orrery.examples.bank.Transfer.Receipt;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the HTTP API's requests mean. It blocks, so each request needs a thread of its own. */
final class BankApi {
  private static final long MAX_AMOUNT = 1_000_000_000_000L;
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{1,64}");
  private static final Pattern RESOURCE = Pattern.compile("/(accounts|transfers)/(.*)");
  private static final String ROUTES =
      "The API is GET and PUT of /accounts/ID and /transfers/ID, and GET /audit";

  record Response(int status, JsonObject body) {
    static Response error(int status, String message) {
      return new Response(status, JsonObject.of("error", message));
    }
  }

  private final Teller teller;

  BankApi(Teller teller) {
    this.teller = teller;
  }

  Response answer(String method, String path, Buffer body) throws InterruptedException {
    try {
      Matcher resource = RESOURCE.matcher(path);
      if (!resource.matches()) {
        return (method + " " + path).equals("GET /audit") ? audit() : Response.error(404, ROUTES);
      }
      String id = id("The id", resource.group(2));
      return switch (method + " " + resource.group(1)) {
        case "GET accounts" -> account(id);
        case "PUT accounts" -> open(id, object(body));
        case "GET transfers" ->
            teller.receipt(id).map(BankApi::receipt).orElse(missing("transfer", id));
        case "PUT transfers" -> transfer(id, object(body));
        default -> Response.error(405, ROUTES);
      };
    } catch (IllegalArgumentException e) {
      return Response.error(400, String.valueOf(e.getMessage()));
    } catch (CallException e) {
      return Response.error(503, "Send the same request again. " + e.getMessage());
    }
  }

  private Response account(String id) throws InterruptedException {
    return teller
        .balance(id)
        .map(balance -> new Response(200, JsonObject.of("id", id, "balance", balance)))
        .orElse(missing("account", id));
  }

  private Response open(String id, JsonObject body) throws InterruptedException {
    return teller.open(id, amount(body, "balance", 0))
        ? account(id)
        : Response.error(409, "The account " + id + " was opened with another balance");
  }

  private Response transfer(String id, JsonObject body) throws InterruptedException {
    Order order =
        new Order(
            id("\"from\"", body.getValue("from")),
            id("\"to\"", body.getValue("to")),
            amount(body, "amount", 1));
    if (order.from().equals(order.to())) {
      return Response.error(400, "A transfer needs two different accounts");
    }
    // Accounts never close, so what is true here stays true.
    for (String account : new String[] {order.from(), order.to()}) {
      if (teller.balance(account).isEmpty()) {
        return missing("account", account);
      }
    }
    Receipt receipt = teller.transfer(id, order);
    return receipt.order().equals(order)
        ? receipt(receipt)
        : Response.error(409, "The id " + id + " belongs to another transfer");
  }

  private static Response receipt(Receipt receipt) {
    int status =
        switch (receipt.status()) {
          case DONE -> 200;
          case PENDING -> 202;
          case REFUSED -> 422;
        };
    Order order = receipt.order();
    return new Response(
        status,
        JsonObject.of("from", order.from(), "to", order.to(), "amount", order.amount())
            .put("status", receipt.status().name().toLowerCase(Locale.ROOT)));
  }

  private Response audit() throws InterruptedException {
    Audit.Report report = teller.audit();
    return new Response(
        200,
        new JsonObject()
            .put("accounts", report.accounts())
            .put("opened", report.opened())
            .put("total", report.balances() + report.inTransit())
            .put("inTransit", report.inTransit())
            .put("transfers", report.transfers())
            .put("violations", report.violations()));
  }

  private static Response missing(String what, String id) {
    return Response.error(404, "There is no " + what + " " + id);
  }

  private static JsonObject object(Buffer body) {
    try {
      if (Json.decodeValue(body) instanceof JsonObject object) {
        return object;
      }
      throw new IllegalArgumentException("The body must be a JSON object");
    } catch (DecodeException e) {
      throw new IllegalArgumentException("The body is not JSON: " + e.getMessage(), e);
    }
  }

  private static String id(String what, Object value) {
    if (value instanceof String id && ID.matcher(id).matches()) {
      return id;
    }
    throw new IllegalArgumentException(what + " must be 1 to 64 of A-Z, a-z, 0-9, _ and -");
  }

  private static long amount(JsonObject body, String field, long least) {
    Object value = body.getValue(field);
    if (value instanceof Integer || value instanceof Long) {
      long amount = ((Number) value).longValue();
      if (amount >= least && amount <= MAX_AMOUNT) {
        return amount;
      }
    }
    throw new IllegalArgumentException(
        "\"" + field + "\" must be a whole number from " + least + " to " + MAX_AMOUNT);
  }
}
