package dev.orrery.durable;

import dev.orrery.testkit.TestNode;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass on SQLite and on PostgreSQL. */
@ParameterizedClass
@ValueSource(strings = {"SQLite", "PostgreSQL"})
abstract class OnEachDatabase extends WithDatabase {
  @Parameter String engine;
  @TempDir Path folder;

  @BeforeEach
  void createDatabase() throws SQLException {
    database =
        closedLater(
            engine.equals("SQLite") ? TestDatabase.sqlite(folder) : TestDatabase.postgres());
    node = closedLater(TestNode.start());
  }
}
