package dev.orrery.internal.group;

import dev.orrery.Registration;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.message.Target;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The handles that were entered under each name on this node, each once, and each until it is
 * closed or its watch fires. For any thread.
 */
final class Roster {
  /** Hears of each change, one at a time. */
  interface Changes {
    void entered(String name, Target<?> target, boolean first);

    void left(String name, Target<?> target, boolean last);
  }

  private final ConcurrentHashMap<String, ConcurrentHashMap<Target<?>, Entry>> byName =
      new ConcurrentHashMap<>();
  private final ReentrantLock lock = new ReentrantLock();

  Collection<Target<?>> targets(String name) {
    ConcurrentHashMap<Target<?>, Entry> entries = byName.get(name);
    return entries == null ? List.of() : entries.keySet();
  }

  Registration enter(String name, Target<?> target, Changes changes) {
    Entry entry = new Entry(name, target, changes);
    lock.lock();
    try {
      ConcurrentHashMap<Target<?>, Entry> entries = byName.get(name);
      Entry earlier = entries == null ? null : entries.get(target);
      if (earlier != null) {
        return earlier;
      }
      changes.entered(name, target, entries == null);
      byName.computeIfAbsent(name, absent -> new ConcurrentHashMap<>()).put(target, entry);
    } finally {
      lock.unlock();
    }
    entry.watch.set(target.watch(reason -> entry.close()));
    return entry;
  }

  private final class Entry implements Registration {
    final LateRegistration watch = new LateRegistration();
    private final String name;
    private final Target<?> target;
    private final Changes changes;

    Entry(String name, Target<?> target, Changes changes) {
      this.name = name;
      this.target = target;
      this.changes = changes;
    }

    @Override
    public void close() {
      watch.close();
      lock.lock();
      try {
        ConcurrentHashMap<Target<?>, Entry> entries = byName.get(name);
        if (entries != null && entries.remove(target, this)) {
          if (entries.isEmpty()) {
            byName.remove(name);
          }
          changes.left(name, target, entries.isEmpty());
        }
      } finally {
        lock.unlock();
      }
    }
  }
}
