package dev.orrery.cluster.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.NetUtil;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides who may ask what. Each check throws a {@link Refusal}. */
final class Guard {
  private static final String SET_A_TOKEN =
      "this node has none: set orrery.admin.token (ORRERY_ADMIN_TOKEN) or orrery.admin.token-file";

  private final boolean loopback;
  private final Optional<String> token;

  Guard(boolean loopback, Optional<String> token) {
    this.loopback = loopback;
    this.token = token;
  }

  /** For every request: it must not come from a page of another origin. */
  void checkOrigin(HttpServerRequest request) {
    String origin = request.getHeader("Origin");
    String host = request.getHeader("Host");
    String site = request.getHeader("Sec-Fetch-Site");
    // A link to the console may be followed; the page that has the link learns nothing.
    boolean followsLink =
        request.path().equals("/") && "document".equals(request.getHeader("Sec-Fetch-Dest"));
    if ((origin != null && !List.of("http://" + host, "https://" + host).contains(origin))
        || (site != null && !List.of("same-origin", "none").contains(site) && !followsLink)) {
      throw new Refusal(403, "A page of another origin may not use the admin port");
    }
    // A page whose own name has been rebound to 127.0.0.1 counts as the same origin, but it still
    // sends that name.
    if (loopback && !namesLoopback(request.authority()) && !hasToken(request)) {
      throw new Refusal(403, "Without the token, the Host header must be localhost or 127.0.0.1");
    }
  }

  /** For all but the probes and the metrics. */
  void checkRead(HttpServerRequest request) {
    if (!loopback) {
      requireToken(request, "An admin port beyond loopback");
    }
  }

  /** Loopback is open to every user of the machine, and to every container of a pod. */
  void checkStoredData(HttpServerRequest request) {
    requireToken(request, "Reading stored data");
  }

  private void requireToken(HttpServerRequest request, String what) {
    if (!hasToken(request)) {
      throw needsToken(what, request.getHeader("Authorization") != null);
    }
  }

  boolean mayRead(HttpServerRequest request) {
    return loopback || hasToken(request);
  }

  /** A browser repeats a Basic password by itself, so only a bearer token changes anything. */
  void checkChange(HttpServerRequest request) {
    Optional<String> bearer = credentials(request, "Bearer");
    if (!matches(bearer)) {
      throw needsToken("A change", bearer.isPresent());
    }
  }

  private Refusal needsToken(String what, boolean given) {
    if (token.isEmpty()) {
      return new Refusal(401, what + " needs a token, and " + SET_A_TOKEN);
    }
    return given
        ? new Refusal(401, "The token is wrong: it is not the one that this node has")
        : new Refusal(401, what + " needs the node's token, as \"Authorization: Bearer TOKEN\"");
  }

  private boolean hasToken(HttpServerRequest request) {
    return matches(credentials(request, "Bearer"))
        || matches(credentials(request, "Basic").flatMap(Guard::password));
  }

  private boolean matches(Optional<String> given) {
    return token.isPresent()
        && given.isPresent()
        && MessageDigest.isEqual(given.get().getBytes(UTF_8), token.get().getBytes(UTF_8));
  }

  private static Optional<String> credentials(HttpServerRequest request, String scheme) {
    return Optional.ofNullable(request.getHeader("Authorization"))
        .map(header -> header.split(" +", 2))
        .filter(parts -> parts.length == 2 && parts[0].equalsIgnoreCase(scheme))
        .map(parts -> parts[1]);
  }

  private static Optional<String> password(String basic) {
    try {
      String pair = new String(Base64.getDecoder().decode(basic), UTF_8);
      return Optional.of(pair.substring(pair.indexOf(':') + 1));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static boolean namesLoopback(@Nullable HostAndPort authority) {
    if (authority == null) {
      return true;
    }
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(authority.host());
    return literal == null
        ? authority.host().equalsIgnoreCase("localhost")
        : literal.isLoopbackAddress();
  }
}
