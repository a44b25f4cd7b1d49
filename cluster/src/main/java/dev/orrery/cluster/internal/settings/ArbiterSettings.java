package dev.orrery.cluster.internal.settings;

import static dev.orrery.cluster.internal.settings.LinkSettings.bad;

import com.typesafe.config.Config;
import dev.orrery.internal.settings.Secrets;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** Where the arbiter is. No {@code toString} here shows a password. */
public sealed interface ArbiterSettings {
  String PATH = "orrery.cluster.arbiter";

  /**
   * A table in PostgreSQL or SQLite.
   *
   * @param properties for the driver: the credentials, and the parameters of PostgreSQL's URL
   */
  record Database(Driver driver, String url, Properties properties) implements ArbiterSettings {
    public boolean isPostgres() {
      return url.startsWith("jdbc:postgresql:");
    }

    @Override
    public String toString() {
      return url.split("\\?", 2)[0];
    }
  }

  /** A Lease in the pod's own namespace, which has the cluster's name. */
  record Kubernetes() implements ArbiterSettings {
    private static final Pattern OBJECT_NAME =
        Pattern.compile("(?=.{1,253}$)[a-z0-9]+(?:(?:-+|\\.)[a-z0-9]+)*");
  }

  /**
   * Reads a config that has its defaults. It connects to nothing.
   *
   * @throws com.typesafe.config.ConfigException naming the setting that is wrong
   */
  static Optional<ArbiterSettings> from(Config config) {
    String value = config.getString(PATH);
    if (value.isEmpty()) {
      return Optional.empty();
    }
    refuseVoters(config);
    return Optional.of(value.equals("kubernetes") ? kubernetes(config) : database(config));
  }

  /** Throws if the config lists voters, as one for a node with an arbiter must not. */
  static void refuseVoters(Config config) {
    String path = "orrery.cluster.voters";
    if (!config.getStringList(path).isEmpty()) {
      throw bad(config, path, "give either this or " + PATH + ", which chooses the voters");
    }
  }

  private static Kubernetes kubernetes(Config config) {
    if (!Kubernetes.OBJECT_NAME.matcher(config.getString("orrery.cluster.name")).matches()) {
      throw bad(
          config,
          "orrery.cluster.name",
          "it names the arbiter's Lease, so it must be lower-case letters and digits, with '-' or"
              + " '.' between them");
    }
    return new Kubernetes();
  }

  private static Database database(Config config) {
    Properties properties = new Properties();
    for (String credential : List.of("user", "password")) {
      String given = config.getString(PATH + "-" + credential);
      if (!given.isEmpty()) {
        properties.setProperty(credential, given);
      }
    }
    String url = Secrets.jdbcUrl(config, PATH, properties);
    Driver driver;
    if (url.startsWith("jdbc:sqlite:")) {
      driver = driver(config, url, "jdbc:sqlite:FILE", "org.xerial:sqlite-jdbc");
    } else if (url.startsWith("jdbc:postgresql:")) {
      driver = driver(config, url, "jdbc:postgresql://HOST/DATABASE", "org.postgresql:postgresql");
    } else {
      throw bad(
          config,
          PATH,
          "must be \"jdbc:postgresql://HOST/DATABASE\", \"jdbc:sqlite:FILE\" or \"kubernetes\"");
    }
    return new Database(driver, url, properties);
  }

  private static Driver driver(Config config, String url, String form, String artifact) {
    Driver driver;
    try {
      driver = DriverManager.getDriver(form);
    } catch (SQLException e) {
      throw bad(config, PATH, "its JDBC driver is missing: add the dependency " + artifact);
    }
    try {
      if (driver.acceptsURL(url)) {
        return driver;
      }
      throw bad(config, PATH, "the driver cannot read this URL; its form is " + form);
    } catch (SQLException e) {
      throw bad(config, PATH, "the driver cannot read this URL: " + e.getMessage());
    }
  }
}
