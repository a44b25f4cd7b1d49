package dev.orrery.internal.service;

import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.lock.Fields;
import dev.orrery.internal.mailbox.Mailbox;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The flags by which other threads reach a service past its backlog.
 *
 * <p>A service that must wait for its children, its tasks, its lease or a back-off <em>parks</em>:
 * it gives up its thread but stays the mailbox's reader, so messages collect without waking it. As
 * with a thread's permit, a wake-up that comes first makes the next attempt to park fail.
 */
abstract class Flags extends Mailbox implements Job {
  /** Stop after the present message. */
  static final int STOP = 1;

  /** Stop once the mailbox is empty and the handlers have returned. */
  static final int DRAIN = 2;

  /** Stop once nothing is queued, stashed or in flight, if the keeper still wants that. */
  static final int PASSIVATE = 4;

  /** Messages are {@link Held} ahead of the mailbox, or will be. */
  static final int HELD = 8;

  /** The watchers have been told. */
  static final int ENDED = 16;

  /** Messages pass an {@link Intake}. It asks nothing of the service itself. */
  static final int INTAKE = 128;

  private static final int WOKEN = 32;
  private static final int PARKED = 64;
  private static final VarHandle FLAGS = Fields.find(MethodHandles.lookup(), "flags", int.class);

  final Setup setup;
  private volatile int flags;

  Flags(Setup setup) {
    this.setup = setup;
  }

  /** Sets flags, and sees to it that the service looks at its state again. */
  final void raise(int raised) {
    int before;
    do {
      before = flags;
    } while (!FLAGS.compareAndSet(this, before, (before | raised | WOKEN) & ~PARKED));
    if ((before & PARKED) != 0 || wake()) {
      setup.runner().schedule(this);
    }
  }

  /** Has the service look at its state again. */
  final void nudge() {
    raise(0);
  }

  /** Sets a flag without a wake-up. */
  final void mark(int flag) {
    int unused = (int) FLAGS.getAndBitwiseOr(this, flag);
  }

  final void lower(int flag) {
    int unused = (int) FLAGS.getAndBitwiseAnd(this, ~flag);
  }

  final boolean hasFlags() {
    return (flags & ~INTAKE) != 0;
  }

  final boolean isRaised(int flag) {
    return (flags & flag) != 0;
  }

  final boolean isWoken() {
    return isRaised(WOKEN);
  }

  final boolean isParked() {
    return isRaised(PARKED);
  }

  /** Uses up a wake-up. The service then looks at all that may have caused it. */
  final void acknowledge() {
    if (isWoken()) {
      lower(WOKEN);
    }
  }

  /** Parks, unless woken since {@link #acknowledge}. If true, the turn must end at once. */
  final boolean park() {
    int before = flags;
    return (before & WOKEN) == 0 && FLAGS.compareAndSet(this, before, before | PARKED);
  }
}
