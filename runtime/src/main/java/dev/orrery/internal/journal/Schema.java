package dev.orrery.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Creates the tables on first use, and refuses those of a later release. */
final class Schema {
  private static final int VERSION = 1;

  private Schema() {}

  /** Returns the version. Where the tables exist, this needs no right to create any. */
  static int establish(Connection connection, Dialect dialect) throws SQLException {
    if (!exists(connection, dialect)) {
      dialect.exclusively(connection, locked -> exists(locked, dialect) || create(locked));
    }
    List<Integer> versions =
        Sql.query(connection, "SELECT version FROM orrery_journal", row -> row.getInt(1));
    if (versions.size() != 1) {
      throw new IncompatibleDatabase(
          "the table orrery_journal must have one row, not " + versions.size());
    }
    if (versions.getFirst() != VERSION) {
      throw new IncompatibleDatabase(
          "its schema has version %d, and this release of Orrery knows only version %d. Upgrade Orrery"
              .formatted(versions.getFirst(), VERSION));
    }
    return VERSION;
  }

  private static boolean exists(Connection connection, Dialect dialect) throws SQLException {
    return !Sql.query(connection, dialect.findSchema(), row -> true).isEmpty();
  }

  private static boolean create(Connection connection) throws SQLException {
    try (InputStream script = Schema.class.getResourceAsStream("/orrery/journal-schema-1.sql")) {
      String statements = new String(requireNonNull(script).readAllBytes(), UTF_8);
      for (String statement : statements.strip().split(";", -1)) {
        if (!statement.isEmpty()) {
          Sql.execute(connection, statement);
        }
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
