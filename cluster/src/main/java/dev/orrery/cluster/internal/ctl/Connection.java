package dev.orrery.cluster.internal.ctl;

import com.typesafe.config.Config;
import dev.orrery.cluster.internal.settings.Endpoint;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the admin port and its token, from options or else from the settings that a node reads. */
record Connection(Config config) {
  AdminClient client(@Nullable String url, @Nullable String token, @Nullable Path tokenFile) {
    String secret = token != null ? token : token(tokenFile);
    if (!secret.matches("[!-~]*")) {
      throw new CtlException("A token has only ASCII characters, with no space");
    }
    String address = url != null ? url : ownNode();
    String certificate = config.getString("orrery.admin.tls.cert-file");
    return certificate.isEmpty() || address.contains("://")
        ? new AdminClient(base(address, "http"), secret, Optional.empty())
        : new AdminClient(
            base(address, "https"), secret, Optional.of(Pin.to(Path.of(certificate))));
  }

  private String ownNode() {
    String host = config.getString("orrery.admin.host").replaceAll("[\\[\\]]", "");
    boolean anyAddress = Set.of("", "0.0.0.0", "::").contains(host);
    return new Endpoint(anyAddress ? "127.0.0.1" : host, config.getInt("orrery.admin.port"))
        .toString();
  }

  private static URI base(String given, String scheme) {
    String url = given.matches("\\d+") ? "127.0.0.1:" + given : given;
    try {
      URI base =
          new URI(
              (url.contains("://") ? url : scheme + "://" + url) + (url.endsWith("/") ? "" : "/"));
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
    String file = given != null ? given.toString() : config.getString("orrery.admin.token-file");
    if (file.isEmpty()) {
      return config.getString("orrery.admin.token");
    }
    try {
      return Files.readString(Path.of(file)).strip();
    } catch (IOException e) {
      throw new CtlException("The token file " + file + " cannot be read: " + e);
    }
  }
}
