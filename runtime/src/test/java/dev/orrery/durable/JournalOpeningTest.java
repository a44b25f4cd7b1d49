package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigException;
import dev.orrery.durable.JournalException.Kind;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class JournalOpeningTest extends OnEachDatabase {
  @Test
  void nodesThatStartTogetherCreateTheSchemaOnce() throws Exception {
    CyclicBarrier together = new CyclicBarrier(6);
    Callable<Journal> opening =
        () -> {
          together.await();
          return Journal.open(database.config());
        };
    try (var threads = Executors.newCachedThreadPool()) {
      for (Future<Journal> opened : threads.invokeAll(Collections.nCopies(6, opening))) {
        spawn(closedLater(opened.get()), "a").call(add(1));
      }
    }
    assertThat(database.column("SELECT version FROM orrery_journal")).containsExactly("1");
    assertThat(database.column("SELECT version FROM orrery_schema")).containsExactly("2");
    assertThat(database.column("SELECT sequence FROM orrery_streams")).containsExactly("6");
  }

  @Test
  void theSchemaOfALaterReleaseIsRefused() throws Exception {
    open().close();
    database.execute("UPDATE orrery_journal SET version = 2");
    assertThatThrownBy(this::open)
        .isInstanceOfSatisfying(
            JournalException.class, e -> assertThat(e.kind()).isEqualTo(Kind.INCOMPATIBLE))
        .hasMessageContainingAll("version 2", "Upgrade");
  }

  @Test
  void wrongSettingsAreNamed() {
    assertThatThrownBy(() -> open("url = \"postgres://bank:secret@localhost/bank\""))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("jdbc:postgresql://HOST")
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> open("url = \"jdbc:sqlite::memory:\""))
        .hasMessageContaining("temporary file");
    assertThatThrownBy(() -> open("readers = 0")).hasMessageContaining("orrery.durable.readers");
    assertThatThrownBy(() -> Journal.open(folder.resolve("no/such/folder.db")))
        .isInstanceOf(JournalException.class)
        .hasMessageContaining("unable to open");
  }

  @Test
  void aFileMayHaveAnyName() {
    spawn(closedLater(Journal.open(folder.resolve("50% of #1?.db"))), "a").call(add(1));
    assertThat(folder.resolve("50% of #1?.db")).isNotEmptyFile();
  }
}
