package dev.orrery.cluster.internal.ctl;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the admin port and its token, from options or from the variables that a node reads. */
record Connection(Map<String, String> environment) {
  AdminClient client(@Nullable String url, @Nullable String token, @Nullable Path tokenFile) {
    String secret = token != null ? token : token(tokenFile);
    if (!secret.matches("[!-~]*")) {
      throw new CtlException("A token has only ASCII characters, with no space");
    }
    return new AdminClient(base(url != null ? url : ownNode()), secret);
  }

  private String ownNode() {
    String host = variable("ORRERY_ADMIN_HOST", "127.0.0.1");
    String port = variable("ORRERY_ADMIN_PORT", "8558");
    if (Set.of("0.0.0.0", "::", "[::]").contains(host)) {
      host = "127.0.0.1";
    }
    return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host)
        + ":"
        // Kubernetes sets this variable to a URL if there is a Service named orrery-admin.
        + (port.startsWith("tcp://") ? "8558" : port);
  }

  private static URI base(String given) {
    String url = given.matches("\\d+") ? "127.0.0.1:" + given : given;
    try {
      URI base =
          new URI((url.contains("://") ? url : "http://" + url) + (url.endsWith("/") ? "" : "/"));
      if (Set.of("http", "https").contains(String.valueOf(base.getScheme()))
          && base.getHost() != null
          && base.getPort() <= 65_535) {
        return base;
      }
      throw new URISyntaxException(url, "no HTTP host and port");
    } catch (URISyntaxException e) {
      throw new CtlException(given + " is not a port, HOST:PORT or an HTTP URL");
    }
  }

  private String token(@Nullable Path given) {
    String file = given != null ? given.toString() : variable("ORRERY_ADMIN_TOKEN_FILE", "");
    if (file.isEmpty()) {
      return variable("ORRERY_ADMIN_TOKEN", "");
    }
    try {
      return Files.readString(Path.of(file)).strip();
    } catch (IOException e) {
      throw new CtlException("The token file " + file + " cannot be read: " + e);
    }
  }

  private String variable(String name, String otherwise) {
    String value = environment.getOrDefault(name, "").strip();
    return value.isEmpty() ? otherwise : value;
  }
}
