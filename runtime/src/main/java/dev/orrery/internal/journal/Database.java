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
public interface Database {
  Connection connect() throws SQLException;

  /** True if closing a connection hands it back to a pool, so that we should keep none. */
  boolean pooled();

  /** True if a connection to PostgreSQL is one session of the server, which nobody else uses. */
  default boolean ownsSessions() {
    return false;
  }

  /** Learns from a first connection how to make the others. */
  default void adaptTo(Connection first) throws SQLException {}

  /** What to call it in a report. It holds no secret. */
  default String name() {
    return "the application's DataSource";
  }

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
    private volatile boolean ownsSessions;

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
        if (given.matches("[^/]*//[^/?]*,.*")) { // Of several hosts, the first may be a standby.
          properties.setProperty("targetServerType", "primary");
        }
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

    @Override
    public boolean ownsSessions() {
      return ownsSessions;
    }

    /**
     * A pooler such as PgBouncer greets us with a process id of its own. Behind one, a statement
     * that was prepared under a name may meet another client's statement of that name.
     */
    @Override
    public void adaptTo(Connection first) throws SQLException {
      if (url.startsWith("jdbc:postgresql:")) {
        int actual = Sql.query(first, "SELECT pg_backend_pid()", row -> row.getInt(1)).getFirst();
        try {
          ownsSessions = first.getClass().getMethod("getBackendPID").invoke(first).equals(actual);
        } catch (ReflectiveOperationException e) {
          throw new SQLException("the driver is not that of org.postgresql:postgresql", e);
        }
        if (!ownsSessions) {
          properties.putIfAbsent("prepareThreshold", "0");
        }
      }
    }

    @Override
    public String name() {
      return url.split("\\?", 2)[0];
    }
  }
}
