package dev.orrery.drills.compat.app;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A durable service whose state is all its events, so that a snapshot holds each kind of value. */
final class Diary implements DurableService<Diary.Command, Entry, Diary.Pages> {
  static final DurableType<Command, Entry, Pages> TYPE =
      DurableType.of(Key.of("diary", Command.class), Entry.class, Pages.class).snapshotEvery(10);

  sealed interface Command {}

  record Write(Reply<Long> sequence) implements Command {}

  record Remind(String name, Duration delay, Reply<Long> sequence) implements Command {}

  record Due(String name) implements Command {}

  record Read(Reply<Pages> pages) implements Command {}

  record Pages(List<Entry> entries) {}

  @Override
  public Pages initial() {
    return new Pages(List.of());
  }

  @Override
  public Pages apply(Pages pages, Entry entry) {
    return new Pages(Stream.concat(pages.entries().stream(), Stream.of(entry)).toList());
  }

  @Override
  public void receive(DurableContext<Command, Entry, Pages> context, Command command) {
    switch (command) {
      case Write(Reply<Long> sequence) -> {
        context.persist(Entry.numbered(context.sequence() + 1));
        sequence.complete(context.sequence());
      }
      case Remind(String name, Duration delay, Reply<Long> sequence) -> {
        context.commit(changes -> changes.remind(name, delay, Duration.ofSeconds(1)));
        sequence.complete(context.sequence());
      }
      case Due(String name) -> {
        Entry reminded = new Entry.Reminded(name);
        if (!context.state().entries().contains(reminded)) {
          context.commit(changes -> changes.event(reminded).cancelReminder(name));
        }
      }
      case Read(Reply<Pages> pages) -> pages.complete(context.state());
    }
  }
}
