package dev.orrery.examples.bank;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** Calls the bank's HTTP API, or another of its kind. */
public final class BankClient implements AutoCloseable {
  public record Answer(int status, JsonObject body) {}

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final Duration timeout;

  public BankClient(Duration timeout) {
    this.timeout = timeout;
  }

  static String order(String from, String to, long amount) {
    return JsonObject.of("from", from, "to", to, "amount", amount).encode();
  }

  public Answer get(String url) throws IOException, InterruptedException {
    return send("GET", url, "");
  }

  public Answer put(String url, String body) throws IOException, InterruptedException {
    return send("PUT", url, body);
  }

  public Answer send(String method, String url, String body)
      throws IOException, InterruptedException {
    var request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(timeout)
            .method(method, BodyPublishers.ofString(body));
    var response = http.send(request.build(), BodyHandlers.ofString());
    return new Answer(response.statusCode(), new JsonObject(response.body()));
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
