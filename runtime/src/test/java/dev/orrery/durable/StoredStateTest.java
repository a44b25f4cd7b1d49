package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static dev.orrery.durable.Tally.run;
import static dev.orrery.durable.Tally.total;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.JournalException.Kind;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Erasure, one id's events, plain state, and snapshots of older versions. */
class StoredStateTest extends OnEachDatabase {
  record Rename(String name, Reply<Profile> reply) {}

  record Profile(String name) {}

  record Named(String first, String last) {}

  static final DurableType<Rename, Profile, Profile> PROFILE =
      DurableType.value(Key.of("profile", Rename.class), Profile.class);

  static class Profiles implements ValueService<Rename, Profile> {
    @Override
    public Profile initial() {
      return new Profile("nobody");
    }

    @Override
    public void receive(DurableContext<Rename, Profile, Profile> context, Rename message) {
      if (message.name.equals("erase")) {
        context.erase();
      } else if (!message.name.isEmpty()) {
        context.persist(new Profile(message.name));
      }
      message.reply.complete(context.state());
    }
  }

  private static String rename(Handle<Rename> profile, String name) {
    return profile.<Profile>call(reply -> new Rename(name, reply)).name;
  }

  @Test
  void erasureLeavesOnlyTheFenceAndTheIdCanBeUsedAgain() throws Exception {
    Journal journal = open();
    var type = Purse.TYPE.snapshotEvery(1);
    journal.deliverReminders(node, type, id -> node.probe(Purse.class).handle(), Purse.Note::new);
    Handle<Purse> ada = node.spawn(journal.spec(type, "ada", () -> new Purse.Service(Purse.STORE)));
    spawn(journal, "ada").call(add(1));
    ada.call(
        Purse.run(
            c ->
                c.commit(
                    all ->
                        all.event(new Purse.Noted("hush-hush"))
                            .remind("hush-hush", Duration.ofDays(1)))));
    Handle<Purse> stale =
        node.spawn(journal.spec(type, "ada", () -> new Purse.Service(Purse.STORE)));
    stale.call(Purse.notes());

    assertThat(ada.call(Purse.run(DurableContext::erase))).isEmpty();
    assertThat(database.column("SELECT type FROM orrery_events")).containsExactly("tally");
    assertThat(
            database.column(
                "SELECT id FROM orrery_snapshots UNION SELECT id FROM orrery_reminders"))
        .isEmpty();
    assertThat(
            database.column(
                "SELECT sequence || '/' || revision FROM orrery_streams WHERE type = 'purse'"))
        .containsExactly("0/2");
    assertThat(
            failureOf(() -> stale.call(Purse.run(c -> c.persist(new Purse.Noted("back"))))).kind())
        .isEqualTo(Kind.CONFLICT);

    ada.call(Purse.run(c -> c.persist(new Purse.Noted("new"))));
    assertThat(journal.read(type, "ada", 1, 10))
        .extracting(StoredEvent::sequence)
        .containsExactly(1L);
    if (engine.equals("SQLite")) {
      journal.close();
      assertThat(Files.readString(folder.resolve("journal.db"), ISO_8859_1))
          .doesNotContain("hush-hush");
    }
  }

  @Test
  void aStaleInstanceErasesNothing() {
    Journal journal = open();
    Handle<Tally> stale = spawn(journal, "a");
    stale.call(add(1));
    spawn(journal, "a").call(add(2));
    assertThat(failureOf(() -> stale.call(Tally.erase())).kind()).isEqualTo(Kind.CONFLICT);
    assertThat(journal.read(Tally.TYPE, 0, 10)).hasSize(2);
  }

  @Test
  void anErasureTakesNoEventWithIt() {
    Handle<Tally> tally = spawn(open(), "a");
    assertThatThrownBy(
            () ->
                tally.call(
                    run(c -> c.commit(all -> all.erase().event(new Tally.Added(1))).total())))
        .hasMessageContaining("commit again afterwards");
  }

  @Test
  void oneIdsEventsAreReadInPages() {
    Journal journal = open();
    spawn(journal, "a").call(add(1, 2, 3, 4));
    spawn(journal, "b").call(add(5));
    assertThat(journal.read(Tally.TYPE, "a", 2, 2))
        .extracting(StoredEvent::event)
        .containsExactly(new Tally.Added(2), new Tally.Added(3));
    assertThat(journal.read(Tally.TYPE, "a", 0, 10)).hasSize(4);
    assertThat(journal.read(Tally.TYPE, "nobody", 1, 10)).isEmpty();
    assertThatThrownBy(() -> journal.read(Tally.TYPE, "a", 1, 0))
        .hasMessageContaining("1 to 100000");
  }

  @Test
  void aPlainStateKeepsOnlyItsLatestValueBehindTheFence() throws Exception {
    Journal journal = open("max-size = 100B");
    Handle<Rename> first = node.spawn(journal.spec(PROFILE, "p", Profiles::new));
    rename(first, "Ada");
    rename(first, "Ada L");
    assertThat(database.column("SELECT payload FROM orrery_snapshots"))
        .containsExactly("{\"name\":\"Ada L\"}");
    assertThat(database.column("SELECT id FROM orrery_events")).isEmpty();

    Handle<Rename> second = node.spawn(journal.spec(PROFILE, "p", Profiles::new));
    assertThat(rename(second, "")).isEqualTo("Ada L");
    assertThatThrownBy(() -> rename(second, "x".repeat(100))).hasMessageContaining("max-size");
    node.advance(Duration.ofSeconds(1));
    assertThat(rename(second, "")).isEqualTo("Ada L");
    assertThat(rename(second, "erase")).isEqualTo("nobody");
    assertThat(failureOf(() -> rename(first, "stale")).kind()).isEqualTo(Kind.CONFLICT);
    assertThatThrownBy(() -> journal.read(PROFILE, 0, 1)).hasMessageContaining("no events");
  }

  @Test
  void aPlainStateOfAnotherVersionIsUpcastAndNeverTakenForEmpty() throws Exception {
    Journal journal = open();
    rename(node.spawn(journal.spec(PROFILE, "p", Profiles::new)), "Ada");
    database.execute(
        "UPDATE orrery_snapshots SET payload = '{\"first\":\"Ada\",\"last\":\"King\"}'");
    for (var type : List.of(PROFILE, PROFILE.snapshotVersion(2))) {
      assertThatThrownBy(() -> rename(node.spawn(journal.spec(type, "p", Profiles::new)), ""))
          .hasMessageContaining("upcastSnapshot");
    }
    var upcast =
        PROFILE
            .snapshotVersion(2)
            .upcastSnapshot(1, Named.class, old -> new Profile(old.first + " " + old.last));
    assertThat(rename(node.spawn(journal.spec(upcast, "p", Profiles::new)), ""))
        .isEqualTo("Ada King");
  }

  @Test
  void aSnapshotWhoseEventsAreGoneIsUpcastAndTheErrorSaysSo() throws Exception {
    Journal journal = open();
    var first = Tally.TYPE.snapshotEvery(2);
    Handle<Tally> tally = node.spawn(journal.spec(first, "a", Tally.Service::new));
    tally.call(add(1, 2));
    tally.call(add(4));
    database.execute("DELETE FROM orrery_events WHERE sequence <= 2");

    var second = first.snapshotVersion(2);
    assertThatThrownBy(
            () -> node.spawn(journal.spec(second, "a", Tally.Service::new)).call(total()))
        .hasMessageContainingAll("Event 1", "version 1, not 2", "upcastSnapshot");
    var upcast = second.upcastSnapshot(1, Tally.Sum.class, old -> new Tally.Sum(100 * old.total()));
    assertThat(node.spawn(journal.spec(upcast, "a", Tally.Service::new)).call(add(1)))
        .isEqualTo(305);
    assertThat(database.column("SELECT version FROM orrery_snapshots")).containsExactly("2");
  }

  @Test
  void largeEventsAreReplayedAFewAtATime() throws Exception {
    Journal journal = open();
    Handle<Tally> tally = spawn(journal, "a");
    Tally.Noted large = new Tally.Noted("x".repeat(1_100_000));
    tally.call(run(c -> c.persistAll(List.of(large, large, large, new Tally.Added(1))).total()));
    assertThat(journal.store.events().feed("tally", 0, 10)).hasSize(2);
    assertThat(spawn(journal, "a").call(total())).isEqualTo(1);
  }
}
