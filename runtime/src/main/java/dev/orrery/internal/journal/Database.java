package dev.orrery.internal.journal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.internal.settings.Secrets;
import dev.orrery.internal.settings.Settings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;

/** Where connections come from. Thread-safe. */
public sealed interface Database {
  Connection connect() throws SQLException;

  /** True if closing a connection hands it back to a pool, so that we should keep none. */
  boolean pooled();

  /** The application's own source. */
  record Supplied(DataSource source) implements Database {
    @Override
    public Connection connect() throws SQLException {
      return source.getConnection();
    }

    @Override
    public boolean pooled() {
      return true;
    }
  }

  /** The database at {@code orrery.durable.url}. A URL may hold a password, so none is printed. */
  final class AtUrl implements Database {
    private static final String URL = "orrery.durable.url";

    private final String url;
    private final Driver driver;
    private final Properties properties = new Properties();

    public AtUrl(Config config) {
      Config all = Settings.resolve(config);
      String given = all.getString(URL);
      String artifact;
      if (given.startsWith("jdbc:sqlite:")) {
        artifact = "org.xerial:sqlite-jdbc";
      } else if (given.startsWith("jdbc:postgresql:")) {
        artifact = "org.postgresql:postgresql";
        long seconds = Math.max(1, all.getDuration("orrery.durable.timeout").toSeconds());
        properties.setProperty("connectTimeout", Long.toString(seconds));
        properties.setProperty("socketTimeout", Long.toString(seconds));
        properties.setProperty("ApplicationName", "orrery");
      } else {
        throw new ConfigException.BadValue(
            all.getValue(URL).origin(),
            URL,
            "must be jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/DATABASE");
      }
      for (String credential : new String[] {"user", "password"}) {
        String value = all.getString("orrery.durable." + credential);
        if (!value.isEmpty()) {
          properties.setProperty(credential, value);
        }
      }
      url = Secrets.jdbcUrl(all, URL, properties);
      try {
        driver = DriverManager.getDriver(url);
      } catch (SQLException e) {
        throw new IllegalStateException(
            "No JDBC driver accepts the journal's URL. Add the dependency "
                + artifact
                + "; if it is there, check the form of "
                + URL,
            e);
      }
    }

    @Override
    public Connection connect() throws SQLException {
      return driver.connect(url, properties);
    }

    @Override
    public boolean pooled() {
      return false;
    }
  }
}
