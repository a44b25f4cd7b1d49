package dev.orrery.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates the tables on first use, and adds those of version 2. Thread-safe.
 *
 * <p>{@code orrery_journal.version} stays 1 for as long as versions only add, so that older
 * releases go on working; {@code orrery_schema} says how much has been added. The migration is one
 * transaction that touches no older table, so it blocks no commit and cannot be left half done.
 */
public final class Schema {
  /** What to do about a database that has only version 1. */
  public static final String HOW_TO_MIGRATE =
      "Have the journal's owner run orrery/journal-schema-2.sql from orrery-runtime's jar, and"
          + " grant this role SELECT, INSERT, UPDATE and DELETE on its tables";

  private static final Logger LOG = LoggerFactory.getLogger(Schema.class);
  private static final int COMPATIBLE_WITH = 1;

  private final Connections connections;
  private final Dialect dialect;
  private volatile boolean current;
  private volatile boolean holdsAllText = true;

  Schema(Connections connections) {
    this.connections = connections;
    this.dialect = connections.dialect();
  }

  /** Where the tables of version 1 exist, this needs no right to create any. */
  boolean establish(Connection connection) throws SQLException {
    boolean isNew = !exists(connection, "orrery_journal");
    for (String encoding : dialect.narrowEncoding(connection)) {
      String why = "the database's encoding is " + encoding + ", which cannot hold all text";
      if (isNew) {
        throw new IncompatibleDatabase(why + ". Create one with ENCODING 'UTF8'");
      }
      holdsAllText = false;
      LOG.warn("Some commits may be refused, as {}. Move the journal to one in UTF8", why);
    }
    if (isNew) {
      dialect.exclusively(
          connection, locked -> existsLocked(locked, "orrery_journal") || run(locked, 1));
    }
    requireCompatible(connection);
    if (!check(connection)) {
      migrate(connection);
    }
    return current;
  }

  /** Whether version 2 is there. Until it is, this asks the database, and so blocks. */
  public boolean isCurrent() throws SQLException {
    return current || connections.use(this::check);
  }

  /** The text of a failure, as the database can hold it. */
  String storable(String failure) {
    String head = failure.substring(0, Math.min(failure.length(), 2000));
    return head.replaceAll(holdsAllText ? "[\\x00\\p{Cs}]" : "[^\\x01-\\x7f]", "?");
  }

  private void requireCompatible(Connection connection) throws SQLException {
    List<Integer> versions =
        dialect.query(connection, "SELECT version FROM orrery_journal", row -> row.getInt(1));
    if (versions.size() != 1) {
      throw new IncompatibleDatabase(
          "the table orrery_journal must have one row, not " + versions.size());
    }
    if (versions.getFirst() != COMPATIBLE_WITH) {
      throw new IncompatibleDatabase(
          "orrery_journal has version %d, and this release of Orrery knows only %d there. Upgrade Orrery"
              .formatted(versions.getFirst(), COMPATIBLE_WITH));
    }
  }

  private void migrate(Connection connection) throws SQLException {
    try {
      dialect.exclusively(
          connection,
          locked ->
              (existsLocked(locked, "orrery_schema") && hasVersion2(locked)) || run(locked, 2));
      current = true;
    } catch (SQLException e) {
      if (!dialect.isForbidden(e)) {
        throw e;
      }
      LOG.warn(
          "The journal has no projections, durable messages, erasure or ageing, as it may not add"
              + " their tables ({}). {}",
          String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
          HOW_TO_MIGRATE);
    }
  }

  private boolean check(Connection connection) throws SQLException {
    try {
      if (exists(connection, "orrery_schema")
          && dialect.transaction(connection, false, Schema::hasVersion2)) {
        current = true;
      }
    } catch (SQLException e) {
      if (!dialect.isForbidden(e)) {
        throw e;
      }
    }
    return current;
  }

  private static boolean hasVersion2(Connection connection) throws SQLException {
    return !Sql.query(connection, "SELECT 1 FROM orrery_schema WHERE version >= 2", row -> true)
        .isEmpty();
  }

  private boolean exists(Connection connection, String table) throws SQLException {
    return !dialect.query(connection, dialect.findTable(), row -> true, table).isEmpty();
  }

  private boolean existsLocked(Connection inTransaction, String table) throws SQLException {
    return !Sql.query(inTransaction, dialect.findTable(), row -> true, table).isEmpty();
  }

  private static boolean run(Connection connection, int version) throws SQLException {
    String name = "/orrery/journal-schema-" + version + ".sql";
    try (InputStream script = Schema.class.getResourceAsStream(name)) {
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
