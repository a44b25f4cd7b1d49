package dev.orrery.examples.bank;

import static dev.orrery.examples.http.Input.id;
import static dev.orrery.examples.http.Input.number;
import static dev.orrery.examples.http.Input.object;
import static dev.orrery.examples.http.Response.missing;

import dev.orrery.examples.bank.Transfer.Order;
import dev.orrery.examples.bank.Transfer.Receipt;
import dev.orrery.examples.http.JsonServer;
import dev.orrery.examples.http.Response;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the HTTP API's requests mean. It blocks, so each request needs a thread of its own. */
final class BankApi implements JsonServer.Api {
  private static final long MAX_AMOUNT = 1_000_000_000_000L;
  private static final Pattern RESOURCE = Pattern.compile("/(accounts|transfers)/(.*)");
  private static final String ROUTES =
      "The API is GET and PUT of /accounts/ID and /transfers/ID, and GET /audit";

  private final Teller teller;

  BankApi(Teller teller) {
    this.teller = teller;
  }

  @Override
  public Response answer(String method, String path, Buffer body) throws InterruptedException {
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
  }

  private Response account(String id) throws InterruptedException {
    return teller
        .balance(id)
        .map(balance -> new Response(200, JsonObject.of("id", id, "balance", balance)))
        .orElse(missing("account", id));
  }

  private Response open(String id, JsonObject body) throws InterruptedException {
    return teller.open(id, number(body, "balance", 0, MAX_AMOUNT))
        ? account(id)
        : Response.error(409, "The account " + id + " was opened with another balance");
  }

  private Response transfer(String id, JsonObject body) throws InterruptedException {
    Order order =
        new Order(
            id("\"from\"", body.getValue("from")),
            id("\"to\"", body.getValue("to")),
            number(body, "amount", 1, MAX_AMOUNT));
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
}
