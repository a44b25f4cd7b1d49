package dev.orrery.cluster.internal.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;

/**
 * Makes requests of one admin port. It uses the HTTP client in java.base, which starts quickly and
 * is in every image.
 *
 * @param token empty for none
 */
record AdminClient(URI base, String token, Optional<Pin> pin) {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int ANSWER_MILLIS = 30_000;

  JsonNode request(String method, String topic, Map<String, String> parameters) {
    String query =
        parameters.entrySet().stream()
            .map(entry -> entry.getKey() + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
            .collect(Collectors.joining("&"));
    try {
      HttpURLConnection connection =
          (HttpURLConnection)
              base.resolve("api/" + topic + "?" + query).toURL().openConnection(Proxy.NO_PROXY);
      pin.ifPresent(it -> it.apply((HttpsURLConnection) connection));
      connection.setRequestMethod(method);
      connection.setConnectTimeout(CONNECT_MILLIS);
      connection.setReadTimeout(ANSWER_MILLIS);
      connection.setInstanceFollowRedirects(false);
      if (!token.isEmpty()) {
        connection.setRequestProperty("Authorization", "Bearer " + token);
      }
      return read(connection);
    } catch (JsonProcessingException e) {
      throw new CtlException(base + " is not an Orrery admin port: its answer is not JSON");
    } catch (SSLException e) {
      throw new CtlException(
          ("No TLS with %s (%s). To trust the node's own certificate, name it in"
                  + " ORRERY_ADMIN_TLS_CERT_FILE, and give --url as HOST:PORT")
              .formatted(base, e.getMessage()));
    } catch (IOException e) {
      throw new CtlException(
          "No answer from %s (%s). Is the node running? --url or ORRERY_ADMIN_PORT says where"
              .formatted(base, e.getMessage()));
    }
  }

  private JsonNode read(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      JsonNode body = new ObjectMapper().readTree(in == null ? InputStream.nullInputStream() : in);
      if (status == HttpURLConnection.HTTP_OK) {
        return body;
      }
      if (status == HttpURLConnection.HTTP_NOT_FOUND
          && body.path("error").asText().equals("Not Found")) {
        throw new CtlException(base + " does not know this command. Does it run an older release?");
      }
      String hint =
          status == HttpURLConnection.HTTP_UNAUTHORIZED
              ? ". Give ctl the same token in ORRERY_ADMIN_TOKEN, --token-file or --token"
              : "";
      throw new CtlException(body.path("error").asText(base + " answered " + status) + hint);
    }
  }
}
