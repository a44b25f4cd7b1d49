package dev.orrery.cluster.internal.arbiter;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteArbiterTest extends TableContract {
  @TempDir Path folder;

  @Override
  String url() {
    return "jdbc:sqlite:" + folder.resolve("cluster.db");
  }

  @Test
  void whatIsNoSharedDatabaseFileIsRefusedForGood() throws Exception {
    Path text = Files.writeString(folder.resolve("notes.txt"), "not a database ".repeat(100));

    Map.of(
            ":memory:",
            "needs a file on a local disk",
            "",
            "needs a file on a local disk",
            text.toString(),
            "not a database",
            folder.resolve("no/such/cluster.db").toString(),
            "no/such/cluster.db")
        .forEach(
            (file, cause) ->
                assertThatThrownBy(
                        () -> read(closeLater(at("jdbc:sqlite:" + file, cluster, Map.of()))))
                    .isInstanceOf(ArbiterException.class)
                    .hasMessageContaining(cause)
                    .hasMessageEndingWith("Check orrery.cluster.arbiter"));
  }
}
