package dev.orrery.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.durable.Warehouse.Commit;
import dev.orrery.durable.Warehouse.Event;
import dev.orrery.durable.Warehouse.Habit;
import dev.orrery.durable.Warehouse.State;
import dev.orrery.testkit.TestNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A durable service is in the same state whether it ran straight through, replayed its events, or
 * recovered from a snapshot. {@code -Dorrery.seeds=N} runs N seeds, and {@code -Dorrery.seed=S}
 * one.
 */
class RecoveryPropertyTest {
  private static final int QUICK_SEEDS = 28;
  private static final Key<Commit> KEY = Key.of("warehouse", Commit.class);
  private static final DurableType<Commit, Event, State> REPLAYING =
      DurableType.withoutSnapshots(KEY, Event.class);
  private static final DurableType<Commit, Event, State> SNAPSHOTTING =
      DurableType.of(KEY, Event.class, State.class);

  @TempDir Path folder;
  private TestNode node;
  private Journal journal;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void everyWayToAStateGivesTheSameState() {
    Long only = Long.getLong("orrery.seed");
    LongStream seeds =
        only != null
            ? LongStream.of(only)
            : LongStream.range(0, Long.getLong("orrery.seeds", QUICK_SEEDS));
    try (Journal opened = Journal.open(TestDatabase.sqlite(folder).config());
        TestNode started = TestNode.start()) {
      journal = opened;
      node = started;
      seeds.forEach(
          seed -> {
            try {
              run(seed);
            } catch (AssertionError | RuntimeException e) {
              throw new AssertionError("Failed with -Dorrery.seed=" + seed + ": " + e, e);
            }
          });
    }
  }

  private void run(long seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    List<Habit> habits = List.of(Habit.values());
    Habit habit =
        seed % 2 == 0 ? Habit.PLAIN : habits.get(1 + Math.floorMod(seed / 2, habits.size() - 1));
    int every = 1 + random.nextInt(6);
    Run straight = new Run(SNAPSHOTTING.snapshotEvery(every), "straight " + seed, habit);
    Run replayed = new Run(REPLAYING, "replayed " + seed, habit);
    Run restored = new Run(SNAPSHOTTING.snapshotEvery(every), "restored " + seed, habit);
    Warehouse model = new Warehouse(habit);
    State expected = model.initial();

    for (int commits = 4 + random.nextInt(12); commits > 0; commits--) {
      long eventsSeed = random.nextLong();
      for (Event event : events(eventsSeed)) {
        expected = model.apply(expected, event);
      }
      if (random.nextInt(3) == 0) {
        replayed.restart();
      }
      if (random.nextBoolean()) {
        restored.restart();
      }
      for (Run run : List.of(straight, replayed, restored)) {
        assertThat(run.commit(events(eventsSeed)))
            .as("%s, %s", run.id, habit)
            .isEqualTo(expected.show());
      }
    }
    for (Run run : List.of(straight, replayed, restored)) {
      run.restart();
      assertThat(run.commit(List.of())).as("%s at its end", run.id).isEqualTo(expected.show());
      node.stop(run.handle).toCompletableFuture().join();
    }
    assertThat(replayed.service.applied).as("events replayed").isEqualTo(model.applied);
    if (habit == Habit.PLAIN) {
      assertThat(restored.service.applied).as("events after the snapshot").isLessThan(every);
    }
  }

  /** Equal events for each run, but never the same objects. */
  private static List<Event> events(long seed) {
    Random random = new Random(seed);
    return Stream.generate(() -> Warehouse.anyEvent(random)).limit(1 + random.nextInt(4)).toList();
  }

  private final class Run {
    private final DurableType<Commit, Event, State> type;
    private final String id;
    private final Habit habit;
    private volatile Warehouse service;
    private Handle<Commit> handle;

    Run(DurableType<Commit, Event, State> type, String id, Habit habit) {
      this.type = type;
      this.id = id;
      this.habit = habit;
      start();
    }

    private void start() {
      handle = node.spawn(journal.spec(type, id, () -> service = new Warehouse(habit)));
    }

    void restart() {
      node.stop(handle).toCompletableFuture().join();
      start();
    }

    String commit(List<Event> events) {
      return handle.<String>call(reply -> new Commit(events, reply));
    }
  }
}
