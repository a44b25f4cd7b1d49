package dev.orrery.durable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.testkit.Probe;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Every release must open the journals of versions 1 and 2. Never change the fixtures to make it
 * pass.
 */
class JournalFixtureTest extends OnEachDatabase {
  sealed interface Entry {}

  record Scalars(boolean yes, int small, long large, double real, char letter, String text)
      implements Entry {}

  record Values(Instant at, LocalDate day, Duration took, UUID id, BigDecimal price, DayOfWeek on)
      implements Entry {}

  record Nested(List<Entry> entries, Map<String, Long> counts, Optional<String> note)
      implements Entry {}

  @SuppressWarnings("ArrayRecordComponent") // Compared by content below.
  record Blob(byte[] bytes) implements Entry {
    @Override
    public boolean equals(Object other) {
      return other instanceof Blob b && ByteBuffer.wrap(bytes).equals(ByteBuffer.wrap(b.bytes));
    }

    @Override
    public int hashCode() {
      return bytes.length;
    }
  }

  enum Marker implements Entry {
    END
  }

  record Log(List<Entry> entries) {}

  record Write(List<Entry> entries, Reply<Log> reply) {}

  static final DurableType<Write, Entry, Log> TYPE =
      DurableType.of(Key.of("log", Write.class), Entry.class, Log.class).snapshotEvery(3);

  static final List<Entry> ENTRIES =
      List.of(
          new Scalars(true, -1, Long.MAX_VALUE, 0.1, 'é', "naïve \"text\"\n"),
          new Values(
              Instant.parse("2024-02-29T12:00:00.123456789Z"),
              LocalDate.of(2024, 2, 29),
              Duration.ofMinutes(90),
              new UUID(1, 2),
              new BigDecimal("19.90"),
              DayOfWeek.THURSDAY),
          new Nested(List.of(Marker.END), Map.of("a", 1L), Optional.of("note")),
          new Blob(new byte[] {0, 1, -1}),
          Marker.END);

  static class Logger implements DurableService<Write, Entry, Log> {
    @Override
    public Log initial() {
      return new Log(List.of());
    }

    @Override
    public Log apply(Log log, Entry entry) {
      return new Log(Stream.concat(log.entries.stream(), Stream.of(entry)).toList());
    }

    @Override
    public void receive(DurableContext<Write, Entry, Log> context, Write write) {
      write.reply.complete(context.persistAll(write.entries));
    }
  }

  @Test
  void aVersion1JournalIsReadRecoveredAndContinued() throws Exception {
    boolean sqlite = engine.equals("SQLite");
    try (InputStream fixture =
        getClass().getResourceAsStream(sqlite ? "journal-v1.db" : "journal-v1.sql")) {
      if (sqlite) {
        Files.copy(fixture, folder.resolve("journal.db"));
      } else {
        database.execute(new String(fixture.readAllBytes(), UTF_8));
      }
    }
    Journal journal = open();
    assertThat(journal.read(TYPE, 0, 10)).extracting(StoredEvent::event).isEqualTo(ENTRIES);

    database.execute("DELETE FROM orrery_events WHERE sequence <= 3"); // Leaves it to the snapshot.
    Handle<Write> log = node.spawn(journal.spec(TYPE, "first", Logger::new));
    Log continued = log.call(reply -> new Write(List.of(Marker.END), reply));
    assertThat(continued.entries()).hasSize(6).startsWith(ENTRIES.toArray(Entry[]::new));

    Probe<Write> reminded = node.probe(Write.class);
    journal.deliverReminders(
        node,
        TYPE,
        id -> reminded.handle(),
        name -> new Write(List.of(new Nested(List.of(), Map.of(), Optional.of(name))), null));
    assertThat(reminded.next().toString()).contains("review");
  }

  @Test
  void aVersion2JournalKeepsItsMessagesProjectionsErasuresAndValues() throws Exception {
    try (InputStream fixture = getClass().getResourceAsStream("journal-v2.sql")) {
      database.execute(new String(fixture.readAllBytes(), UTF_8));
    }
    Journal journal = open();
    List<String> heard = new CopyOnWriteArrayList<>();
    Projection.Subscriber<Purse.Noted> mail =
        new Projection.Subscriber<>() {
          @Override
          public void handle(StoredEvent<Purse.Noted> stored) {
            heard.add(stored.event().text());
          }

          @Override
          public void erased(String id) {
            heard.add("erased " + id);
          }
        };
    Handle<Projection> subscription = node.spawn(journal.subscription("mail", Purse.TYPE, mail));
    journal.entities(node, Purse.TYPE, () -> new Purse.Service(Purse.STORE), Hosting.anywhere());
    node.awaitIdle();
    assertThat(heard).isEmpty();
    subscription.call(Projection.resume());
    node.awaitIdle();
    assertThat(heard).containsExactly("unseen", "erased eve", "waiting");
    assertThat(journal.store.messages().backlog())
        .extracting("waiting", "parked")
        .containsExactly(2L, 1L);
    var profile =
        node.spawn(journal.spec(StoredStateTest.PROFILE, "p", StoredStateTest.Profiles::new));
    assertThat(
            profile
                .<StoredStateTest.Profile>call(reply -> new StoredStateTest.Rename("", reply))
                .name())
        .isEqualTo("Ada");
  }
}
