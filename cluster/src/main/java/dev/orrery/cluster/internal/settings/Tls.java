package dev.orrery.cluster.internal.settings;

import static dev.orrery.cluster.internal.settings.LinkSettings.bad;

import com.typesafe.config.Config;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * A key, its certificate and perhaps a CA to trust, as their PEM files were at one moment. Options
 * hold values, which unlike paths need no Vert.x.
 */
public final class Tls {
  private static final String BUS = "orrery.cluster.tls";
  private static final String CERT = ".cert-file";
  private static final String KEY = ".key-file";
  private static final String CA = ".ca-file";

  private final Config config;
  private final String path;
  private final List<Buffer> files;
  private final PrivateKey key;
  private final List<X509Certificate> chain;
  private final List<X509Certificate> authorities;

  /** Parses at once, since a server would find out only at its first connection. */
  private Tls(Config config, String path, List<Buffer> files) {
    this.config = config;
    this.path = path;
    this.files = files;
    try {
      KeyStore store = identity().loadKeyStore(null);
      String alias = store.aliases().nextElement();
      key = (PrivateKey) store.getKey(alias, KeyStoreHelper.DUMMY_PASSWORD.toCharArray());
      chain = Stream.of(store.getCertificateChain(alias)).map(X509Certificate.class::cast).toList();
    } catch (Exception e) {
      throw notAPair(String.valueOf(e.getMessage()));
    }
    authorities = files.size() > 2 ? parseAuthorities() : List.of();
  }

  /** The bus's, if it has any. */
  static Optional<Tls> from(Config config) {
    return from(config, BUS);
  }

  /**
   * Reads the files that are named under that path, if any is.
   *
   * @throws com.typesafe.config.ConfigException naming the file that is wrong
   */
  public static Optional<Tls> from(Config config, String path) {
    return settings(config, path).map(config::getString).allMatch(String::isEmpty)
        ? Optional.empty()
        : Optional.of(new Tls(config, path, read(config, path)));
  }

  public PemKeyCertOptions identity() {
    return new PemKeyCertOptions().setCertValue(files.get(0)).setKeyValue(files.get(1));
  }

  /** Only for settings that have a ca-file. */
  public PemTrustOptions trust() {
    return new PemTrustOptions().addCertValue(files.get(2));
  }

  /** When the first of the certificate and its intermediates expires. */
  public Instant expiry() {
    return expiries(chain).min(Comparator.naturalOrder()).orElseThrow();
  }

  /** When the last CA expires. One that is on its way out may stand beside it. */
  public Optional<Instant> caExpiry() {
    return expiries(authorities).max(Comparator.naturalOrder());
  }

  /**
   * What the files hold now, if that has changed.
   *
   * @throws com.typesafe.config.ConfigException if it would not work in place of this
   */
  Optional<Tls> renewed(Instant now) {
    List<Buffer> current = read(config, path);
    if (current.equals(files)) {
      return Optional.empty();
    }
    Tls next = new Tls(config, path, current);
    next.checkPair();
    next.checkValid(now);
    return Optional.of(next);
  }

  /** The settings' path. */
  @Override
  public String toString() {
    return path;
  }

  /** A writer may have replaced only one of the two so far. */
  private void checkPair() {
    try {
      Signature signature =
          Signature.getInstance(
              key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(chain.getFirst().getPublicKey());
      if (!signature.verify(signed)) {
        throw notAPair("the certificate is another key's");
      }
    } catch (GeneralSecurityException e) {
      throw notAPair(String.valueOf(e.getMessage()));
    }
  }

  private void checkValid(Instant now) {
    try {
      for (X509Certificate certificate : chain) {
        certificate.checkValidity(Date.from(now));
      }
    } catch (CertificateException e) {
      throw bad(config, path + CERT, file(CERT) + " is not valid now: " + e.getMessage());
    }
    if (authorities.isEmpty()) {
      return;
    }
    try {
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(trustStore());
      var trusted = (X509TrustManager) factory.getTrustManagers()[0];
      trusted.checkClientTrusted(chain.toArray(X509Certificate[]::new), key.getAlgorithm());
    } catch (Exception e) {
      throw bad(
          config,
          path + CA,
          "%s does not vouch for %s: %s".formatted(file(CA), file(CERT), e.getMessage()));
    }
    if (caExpiry().orElseThrow().isBefore(now)) {
      throw bad(config, path + CA, file(CA) + " has expired");
    }
  }

  private List<X509Certificate> parseAuthorities() {
    try {
      KeyStore store = trustStore();
      List<X509Certificate> found = new ArrayList<>();
      for (String alias : Collections.list(store.aliases())) {
        found.add((X509Certificate) store.getCertificate(alias));
      }
      return found;
    } catch (Exception e) {
      throw bad(config, path + CA, file(CA) + " is not a PEM certificate: " + e.getMessage());
    }
  }

  /** As the bus parses it. The options would ask for a Vert.x, even for a value. */
  private KeyStore trustStore() throws Exception {
    return KeyStoreHelper.loadCA(Stream.of(files.get(2)));
  }

  private RuntimeException notAPair(String why) {
    return bad(
        config,
        path + KEY,
        "%s and %s are not an unencrypted PEM key and its certificate: %s"
            .formatted(file(KEY), file(CERT), why));
  }

  private String file(String setting) {
    return config.getString(path + setting);
  }

  private static Stream<Instant> expiries(List<X509Certificate> certificates) {
    return certificates.stream().map(certificate -> certificate.getNotAfter().toInstant());
  }

  private static Stream<String> settings(Config config, String path) {
    return Stream.of(CERT, KEY, CA).map(path::concat).filter(config::hasPath);
  }

  private static List<Buffer> read(Config config, String path) {
    return settings(config, path).map(setting -> readFile(config, setting)).toList();
  }

  private static Buffer readFile(Config config, String setting) {
    if (config.getString(setting).isEmpty()) {
      throw bad(config, setting, "is not set, and TLS needs all of its files");
    }
    Path file = Path.of(config.getString(setting)).toAbsolutePath();
    try {
      return Buffer.buffer(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      throw bad(config, setting, file + " does not exist");
    } catch (IOException e) {
      throw bad(config, setting, file + " cannot be read: " + e);
    }
  }
}
