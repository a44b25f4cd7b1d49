package dev.orrery.cluster.internal.arbiter;

import dev.orrery.cluster.internal.settings.ArbiterSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;

/**
 * Where a {@link TableStore} gets its connections.
 *
 * @param name for messages, so it holds no password
 * @param pooled whether a connection is someone else's, and must be given back after each use
 */
record Connector(String name, boolean pooled, Source source) {
  interface Source {
    Connection connect() throws SQLException;
  }

  static Connector to(DataSource source) {
    return new Connector("in the application's DataSource", true, source::getConnection);
  }

  static Connector to(ArbiterSettings.Database database) {
    Properties properties = new Properties();
    if (database.isPostgres()) {
      String connectSeconds = Long.toString(Store.CONNECT_TIMEOUT.toSeconds());
      properties.setProperty("connectTimeout", connectSeconds);
      properties.setProperty("cancelSignalTimeout", connectSeconds);
      properties.setProperty("socketTimeout", Long.toString(Store.ANSWER_TIMEOUT.toSeconds()));
      properties.setProperty("ApplicationName", "orrery-arbiter");
      // Of a URL's several hosts, only the primary will do.
      properties.setProperty("targetServerType", "primary");
      // Behind PgBouncer, the next statement may meet another session.
      properties.setProperty("prepareThreshold", "0");
    }
    properties.putAll(database.properties());
    return new Connector(
        "at " + database, false, () -> database.driver().connect(database.url(), properties));
  }
}
