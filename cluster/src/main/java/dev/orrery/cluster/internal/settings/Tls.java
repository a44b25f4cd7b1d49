package dev.orrery.cluster.internal.settings;

import static dev.orrery.cluster.internal.settings.LinkSettings.bad;

import com.typesafe.config.Config;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import java.util.stream.Stream;

/** This node's key and certificate, and the CA that it trusts, read from their PEM files. */
public record Tls(PemKeyCertOptions identity, PemTrustOptions trust) {
  private static final String CERT = "orrery.cluster.tls.cert-file";
  private static final String KEY = "orrery.cluster.tls.key-file";
  private static final String CA = "orrery.cluster.tls.ca-file";

  static Optional<Tls> from(Config config) {
    if (Stream.of(CERT, KEY, CA).map(config::getString).allMatch(String::isEmpty)) {
      return Optional.empty();
    }
    PemKeyCertOptions identity =
        new PemKeyCertOptions().setCertValue(read(config, CERT)).setKeyValue(read(config, KEY));
    Buffer authority = read(config, CA);
    // Parsed now, since the bus would find out only after this node had joined. Values, unlike
    // paths, need no Vertx.
    try {
      identity.loadKeyStore(null);
    } catch (Exception e) {
      throw bad(
          config,
          KEY,
          "%s and %s are not an unencrypted PEM key and its certificate: %s"
              .formatted(config.getString(KEY), config.getString(CERT), e.getMessage()));
    }
    try {
      CertificateFactory.getInstance("X.509")
          .generateCertificate(new ByteArrayInputStream(authority.getBytes()));
    } catch (CertificateException e) {
      throw bad(config, CA, config.getString(CA) + " is not a PEM certificate: " + e.getMessage());
    }
    return Optional.of(new Tls(identity, new PemTrustOptions().addCertValue(authority)));
  }

  private static Buffer read(Config config, String path) {
    if (config.getString(path).isEmpty()) {
      throw bad(config, path, "is not set, and TLS needs cert-file, key-file and ca-file");
    }
    Path file = Path.of(config.getString(path)).toAbsolutePath();
    try {
      return Buffer.buffer(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      throw bad(config, path, file + " does not exist");
    } catch (IOException e) {
      throw bad(config, path, file + " cannot be read: " + e);
    }
  }
}
