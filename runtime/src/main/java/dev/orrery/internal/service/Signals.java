package dev.orrery.internal.service;

import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.lock.Fields;
import dev.orrery.internal.mailbox.Mailbox;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The flags by which other threads reach a service past its backlog.
 *
 * <p>A service that must wait for its children, its tasks or a back-off <em>parks</em>: it gives up
 * its thread but stays the mailbox's reader, so messages collect without waking it. As with a
 * thread's permit, a wake-up that comes first makes the next attempt to park fail.
 */
abstract class Signals extends Mailbox implements Job {
  static final int STOP = 1;
  static final int DRAIN = 2;
  static final int ENDED = 4;
  private static final int WOKEN = 8;
  private static final int PARKED = 16;
  private static final VarHandle FLAGS = Fields.find(MethodHandles.lookup(), "flags", int.class);

  final Home home;
  private volatile int flags;

  Signals(Home home) {
    this.home = home;
  }

  /** Sets flags, or none, and sees to it that the service looks at its state again. */
  final void raise(int raised) {
    int before;
    do {
      before = flags;
    } while (!FLAGS.compareAndSet(this, before, (before | raised | WOKEN) & ~PARKED));
    if ((before & PARKED) != 0 || wake()) {
      home.runner().schedule(this);
    }
  }

  /** Sets a flag from the service's own turn. */
  final void mark(int flag) {
    int unused = (int) FLAGS.getAndBitwiseOr(this, flag);
  }

  final boolean isSignalled() {
    return flags != 0;
  }

  final boolean isRaised(int flag) {
    return (flags & flag) != 0;
  }

  /** Uses up a wake-up. The service then looks at all that may have caused it. */
  final void acknowledge() {
    if (isRaised(WOKEN)) {
      int unused = (int) FLAGS.getAndBitwiseAnd(this, ~WOKEN);
    }
  }

  /** Parks, unless woken since {@link #acknowledge}. If true, the turn must end at once. */
  final boolean park() {
    int before = flags;
    return (before & WOKEN) == 0 && FLAGS.compareAndSet(this, before, before | PARKED);
  }
}
