package dev.orrery.internal.entity;

import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds a type to {@code Hosting.maxActive}. An entity that needs a place waits, callers first,
 * while the least recently used one passivates. Tenants call in under their own locks, so this
 * takes none of theirs.
 *
 * <p>An entity that should go may itself wait for one that has no place. So when none has gone for
 * a while, those that wait for others stop counting; they still passivate as soon as they can.
 */
final class MaxActive implements Population {
  private static final long PATIENCE_NANOS = 250_000_000;

  /** How many entities are looked at to find one that can stop at once. */
  private static final int SAMPLE = 16;

  private final int max;
  private final int maxWaiting;
  private final Timers timers;

  /** The least recently used first. */
  private final LinkedHashSet<Tenant<?>> staying = new LinkedHashSet<>();

  private final Set<Tenant<?>> going = new LinkedHashSet<>();
  private final LinkedHashSet<Tenant<?>> called = new LinkedHashSet<>();
  private final LinkedHashSet<Tenant<?>> told = new LinkedHashSet<>();
  private boolean watching;
  private boolean moved;

  MaxActive(int max, int maxWaiting, Timers timers) {
    this.max = max;
    this.maxWaiting = maxWaiting;
    this.timers = timers;
  }

  @Override
  public synchronized void enter(Tenant<?> tenant) {
    told.add(tenant);
    settle();
  }

  @Override
  public synchronized void used(Tenant<?> tenant, boolean isCall) {
    if (staying.contains(tenant)) {
      staying.addLast(tenant);
    } else if (isCall && told.remove(tenant)) {
      called.add(tenant);
    }
  }

  @Override
  public synchronized void leave(Tenant<?> tenant) {
    moved |= going.remove(tenant) || staying.remove(tenant);
    settle();
  }

  @Override
  public synchronized boolean withdraw(Tenant<?> tenant) {
    return called.remove(tenant) || told.remove(tenant);
  }

  @Override
  public synchronized boolean isCrowded(boolean isCall) {
    return waiting() > 0 && (isCall ? called : told).size() >= maxWaiting;
  }

  private int waiting() {
    return called.size() + told.size();
  }

  private void settle() {
    while (waiting() > 0 && staying.size() + going.size() < max) {
      Tenant<?> next = (called.isEmpty() ? told : called).removeFirst();
      staying.add(next);
      next.admitted();
    }
    while (!staying.isEmpty() && staying.size() + waiting() > max) {
      Tenant<?> quiet = oldestQuiet();
      evict(quiet != null ? quiet : staying.getFirst());
    }
    if (waiting() > 0 && !watching) {
      watching = true;
      moved = false;
      timers.start(new Patience(), timers.now() + PATIENCE_NANOS, 0);
    }
  }

  private @Nullable Tenant<?> oldestQuiet() {
    return staying.stream().limit(SAMPLE).filter(Tenant::isQuiet).findFirst().orElse(null);
  }

  private void evict(Tenant<?> tenant) {
    staying.remove(tenant);
    going.add(tenant);
    tenant.evict();
  }

  private synchronized void checkProgress() {
    watching = false;
    if (!moved && waiting() > 0) {
      Tenant<?> quiet = staying.stream().filter(Tenant::isQuiet).findFirst().orElse(null);
      if (quiet != null) {
        evict(quiet);
      } else {
        going.stream()
            .filter(Tenant::waitsForOthers)
            .limit(Math.max(1, called.size()))
            .toList()
            .forEach(going::remove);
      }
    }
    settle();
  }

  private final class Patience extends Timer {
    @Override
    protected void expire() {
      checkProgress();
    }
  }
}
