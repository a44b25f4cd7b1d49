package dev.orrery.durable;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Scheduled;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.Supervision;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.message.Hint;
import dev.orrery.internal.service.Context;
import dev.orrery.internal.service.Keeper;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Does a chore on the journal for one node: when it is due, when it is woken, and once per poll.
 * Thread-safe.
 *
 * <p>It sleeps on its node's clock. Only the poll, which finds what other processes have left, runs
 * on real time, so a test that skips a month polls nothing.
 */
final class Sweeper implements Registration {
  /** When a chore is due that has nothing to wait for. */
  static final long NEVER = Long.MAX_VALUE;

  /** While this many services wait to recover, a chore would only add to them. */
  private static final int CROWD = 1024;

  private static final long CROWD_PAUSE_MILLIS = 50;

  /** It runs in a sequential service. */
  interface Chore {
    /** Does a bounded amount of work, and says when there is more. */
    long run(long nowMillis) throws SQLException;
  }

  private enum Sweep implements Hint {
    NOW
  }

  private final Node node;
  private final Store store;
  private final String name;
  private final Chore chore;
  private final Handle<Sweep> service;
  private final Alarm alarm;
  private final Registration poll;
  private volatile long wakesAtMillis = NEVER;

  /** It begins at once. */
  Sweeper(Node node, Store store, String name, Chore chore) {
    this.node = node;
    this.store = store;
    this.name = name;
    this.chore = chore;
    service = node.spawn(Spec.of(Sweep.class, Sweeping::new).supervised(Supervision.resume()));
    alarm = new Alarm(service, Sweep.NOW);
    poll = store.onPoll(alarm::poll);
    alarm.ring();
  }

  /** There will be work at that time. */
  void wakeBy(long millis) {
    if (millis < wakesAtMillis) {
      alarm.ring();
    }
  }

  @Override
  public void close() {
    poll.close();
    var unused = node.stop(service);
  }

  private final class Sweeping implements Service<Sweep>, Keeper {
    private @Nullable Scheduled timer;
    private boolean failing;

    @Override
    public String name() {
      return name;
    }

    @Override
    public Dispatcher dispatcher() {
      return Dispatcher.sequential();
    }

    @Override
    public void receive(ServiceContext<Sweep> context, Sweep sweep) {
      if (Context.isWindingDown(context)) {
        return;
      }
      // Both before the query, so that work which it misses brings another sweep.
      wakesAtMillis = NEVER;
      alarm.reset();
      Scheduled replaced = timer;
      timer = null;
      long now = context.clock().millis();
      try {
        long next =
            store.recoveries().waiting() > CROWD ? now + CROWD_PAUSE_MILLIS : chore.run(now);
        failing = false;
        if (next != NEVER) {
          wakesAtMillis = next;
          Duration delay = Duration.between(context.clock().instant(), Instant.ofEpochMilli(next));
          timer = context.after(delay, Sweep.NOW);
        }
      } catch (SQLException e) {
        if (!failing) {
          store
              .logLimit()
              .warn(context.log(), "{} waits for the database: {}", name, e.getMessage());
        }
        failing = true;
      } finally {
        // Only now: a test's clock that found no timer during a poll would skip what is due.
        if (replaced != null) {
          replaced.cancel();
        }
      }
    }

    @Override
    public void onStop(ServiceContext<Sweep> context) {
      poll.close();
    }
  }
}
