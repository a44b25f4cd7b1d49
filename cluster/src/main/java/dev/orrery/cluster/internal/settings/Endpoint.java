package dev.orrery.cluster.internal.settings;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and a port, written "host:port", with an IPv6 address in brackets. */
public record Endpoint(String host, int port) {
  static final int MAX_PORT = 65_535;

  private static final Pattern FORM = Pattern.compile("(?:([\\w.-]+)|\\[([\\w:.%]+)]):(\\d{1,5})");

  /**
   * Reads what {@link #toString} writes.
   *
   * @throws IllegalArgumentException if the text has another form
   */
  public static Endpoint parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
    if (port < 1 || port > MAX_PORT) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not \"host:port\" with a port from 1 to " + MAX_PORT);
    }
    return new Endpoint(parts.group(parts.group(1) != null ? 1 : 2), port);
  }

  /** This endpoint, with the given port in place of a 0. */
  public Endpoint orPort(int bound) {
    return port != 0 ? this : new Endpoint(host, bound);
  }

  /** Every address of the host, or none if it has none now. Blocks on DNS. */
  public List<InetSocketAddress> resolve() {
    try {
      return List.of(InetAddress.getAllByName(host)).stream()
          .map(address -> new InetSocketAddress(address, port))
          .toList();
    } catch (UnknownHostException e) {
      return List.of();
    }
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
