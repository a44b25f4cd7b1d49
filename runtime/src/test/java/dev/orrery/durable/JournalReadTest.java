package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.durable.Tally.Added;
import dev.orrery.durable.Tally.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class JournalReadTest extends OnEachDatabase {
  @Test
  void aReaderPagesThroughOneTypeInTheOrderOfCommits() {
    Journal journal = open();
    var other = DurableType.of(Key.of("other", Tally.class), Event.class, Tally.Sum.class);
    Handle<Tally> a = spawn(journal, "a");
    a.call(add(1, 2));
    node.spawn(journal.spec(other, "a", Tally.Service::new)).call(add(99));
    spawn(journal, "b").call(add(3));
    a.call(add(4));

    List<StoredEvent<Event>> page = journal.read(Tally.TYPE, 0, 3);
    assertThat(page)
        .extracting(StoredEvent::id, StoredEvent::sequence, StoredEvent::event)
        .containsExactly(
            tuple("a", 1L, new Added(1)),
            tuple("a", 2L, new Added(2)),
            tuple("b", 1L, new Added(3)));
    assertThat(journal.read(Tally.TYPE, page.getLast().offset(), 3))
        .extracting(StoredEvent::event)
        .containsExactly(new Added(4));
  }

  @Test
  void aReaderThatFollowsSeveralWritersMissesNothing() {
    List<CompletableFuture<Long>> calls = new ArrayList<>();
    Journal reader = open();
    for (int writer = 0; writer < 3; writer++) {
      Journal journal = open();
      for (int service = 0; service < 5; service++) {
        Handle<Tally> tally = spawn(journal, writer + "/" + service);
        for (int i = 0; i < 20; i++) {
          calls.add(tally.ask(add(1)).toCompletableFuture());
        }
      }
    }
    var all = CompletableFuture.allOf(calls.toArray(CompletableFuture[]::new));
    List<StoredEvent<Event>> seen = new ArrayList<>();
    for (boolean last = false; !last; ) {
      last = all.isDone();
      seen.addAll(reader.read(Tally.TYPE, seen.isEmpty() ? 0 : seen.getLast().offset(), 1000));
    }
    all.join();
    assertThat(seen).hasSize(300).isEqualTo(reader.read(Tally.TYPE, 0, 1000));
  }
}
