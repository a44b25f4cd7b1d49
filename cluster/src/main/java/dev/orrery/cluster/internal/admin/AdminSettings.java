package dev.orrery.cluster.internal.admin;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.cluster.internal.settings.Tls;
import dev.orrery.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** The settings of {@code orrery.admin}. */
public final class AdminSettings {
  private static final String TOKEN = "orrery.admin.token";
  private static final String TOKEN_FILE = "orrery.admin.token-file";
  private static final String HOST = "orrery.admin.host";
  private static final String PORT = "orrery.admin.port";
  private static final int MAX_PORT = 65_535;
  private static final int RANDOM_TOKEN_BYTES = 24;

  private final Config config;
  private final InetSocketAddress bind;
  private final Optional<Tls> tls;

  private AdminSettings(Config config, InetSocketAddress bind) {
    this.config = config;
    this.bind = bind;
    this.tls = Tls.from(config, "orrery.admin.tls");
  }

  /**
   * Reads a config that has its defaults. It writes no file.
   *
   * @throws ConfigException naming the setting that is wrong
   */
  public static AdminSettings from(Config config) {
    double port = config.getDouble(PORT);
    if (port < 0 || port > MAX_PORT || port != Math.rint(port)) {
      throw Settings.refuse(config, PORT, "must be a whole number from 0 to " + MAX_PORT);
    }
    AdminSettings settings =
        new AdminSettings(config, new InetSocketAddress(host(config), (int) port));
    String token = config.getString(TOKEN);
    if (!token.isEmpty()) {
      settings.checked(TOKEN, token);
      if (!config.getString(TOKEN_FILE).isEmpty()) {
        throw settings.bad(TOKEN_FILE, "give either this or " + TOKEN);
      }
    }
    return settings;
  }

  InetSocketAddress bind() {
    return bind;
  }

  Optional<Tls> tls() {
    return tls;
  }

  /** The token, if there is one. It writes the token file if that is missing. */
  Optional<String> token() {
    if (config.getString(TOKEN_FILE).isEmpty()) {
      return Optional.of(config.getString(TOKEN)).filter(token -> !token.isEmpty());
    }
    Path file = Path.of(config.getString(TOKEN_FILE)).toAbsolutePath();
    try {
      if (Files.notExists(file)) {
        writeRandomToken(file);
      }
      return Optional.of(checked(TOKEN_FILE, Files.readString(file).strip()));
    } catch (IOException | UnsupportedOperationException e) {
      throw bad(TOKEN_FILE, file + " can be neither read nor made: " + e);
    }
  }

  private static void writeRandomToken(Path file) throws IOException {
    byte[] random = new byte[RANDOM_TOKEN_BYTES];
    new SecureRandom().nextBytes(random);
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(file, HexFormat.of().formatHex(random) + "\n");
  }

  private static InetAddress host(Config config) {
    try {
      return InetAddress.getByName(config.getString(HOST));
    } catch (UnknownHostException e) {
      throw Settings.refuse(config, HOST, "must be an address, or a name that has one");
    }
  }

  /** No message shows the token. */
  private String checked(String path, String token) {
    if (!token.matches("[!-~]{1,1024}")) {
      throw bad(path, "a token is 1 to 1,024 ASCII characters, with no space or byte order mark");
    }
    return token;
  }

  private ConfigException bad(String path, String why) {
    return new ConfigException.BadValue(config.getValue(path).origin(), path, why);
  }
}
