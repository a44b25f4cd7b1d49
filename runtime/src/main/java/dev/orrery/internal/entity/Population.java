package dev.orrery.internal.entity;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Says when each entity of one type may start on this node. For any thread. */
interface Population {
  /** The tenant needs an instance, and is to be {@linkplain Tenant#admitted told} when it may. */
  void enter(Tenant<?> tenant);

  /** It has had a message. */
  default void used(Tenant<?> tenant, boolean isCall) {}

  /** Its instance has stopped, or never will start. */
  void leave(Tenant<?> tenant);

  /** Takes a tenant that will not start out of the line; false if it was not in it. */
  default boolean withdraw(Tenant<?> tenant) {
    return false;
  }

  /** Whether a message for a further id is to be refused. */
  default boolean isCrowded(boolean isCall) {
    return false;
  }

  /** Lets all start at once, and warns when there are many that nothing will ever stop. */
  final class Unlimited implements Population {
    private static final long FIRST_WARNING =
        Math.min(65_536, Long.highestOneBit(Runtime.getRuntime().maxMemory() / 8192));

    private final @Nullable String unboundedType;
    private final AtomicLong active = new AtomicLong();
    private final AtomicLong nextWarning = new AtomicLong(FIRST_WARNING);

    /** The type's name is null if its entities are passivated. */
    Unlimited(@Nullable String unboundedType) {
      this.unboundedType = unboundedType;
    }

    @Override
    public void enter(Tenant<?> tenant) {
      if (unboundedType != null) {
        long count = active.incrementAndGet();
        if (count == nextWarning.get() && nextWarning.compareAndSet(count, 2 * count)) {
          Tenant.LOG.warn(
              "{} entities of type '{}' are active on this node, and nothing stops them; bound"
                  + " them with Hosting.maxActive or Hosting.passivation",
              count,
              unboundedType);
        }
      }
      tenant.admitted();
    }

    @Override
    public void leave(Tenant<?> tenant) {
      if (unboundedType != null) {
        active.decrementAndGet();
      }
    }
  }
}
