package dev.orrery.internal.dispatch;

import dev.orrery.internal.limit.Health;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** The turns in progress on a node, for the monitor and the counters. For any thread. */
public final class Turns {
  private final Set<Turn> live = ConcurrentHashMap.newKeySet();
  private final LongAdder handledByEnded = new LongAdder();
  private final Activity activity;
  private final Health health = new Health();

  public Turns(Activity activity) {
    this.activity = activity;
  }

  public Activity activity() {
    return activity;
  }

  /** Where an error that escapes a turn goes: the job may never get another. */
  public Health health() {
    return health;
  }

  /** A turn for a job, which {@link #run(Turn, Consumer)} then runs. */
  public Turn prepare(Job job, Turn.Kind kind) {
    Turn turn = new Turn(kind, activity);
    turn.job = job;
    return turn;
  }

  /** Runs a turn on this thread. Whoever scheduled it has counted it as activity. */
  public void run(Turn turn, Consumer<Turn> body) {
    turn.thread = Thread.currentThread();
    turn.beginSlice();
    try {
      Turn.bind(turn);
      live.add(turn);
      body.accept(turn);
    } catch (Throwable e) {
      health.fail(UserCode.contained(e));
    } finally {
      // An interrupt that a handler left set is not for the thread's next work.
      Thread.interrupted();
      live.remove(turn);
      turn.thread = null;
      Turn.bind(null);
      handledByEnded.add(turn.handled);
      activity.end();
    }
  }

  void run(Job job, Turn.Kind kind) {
    try {
      run(prepare(job, kind), job::run);
    } catch (OutOfMemoryError e) {
      health.fail(e);
    }
  }

  void addWorker(Turn turn) {
    live.add(turn);
  }

  public Collection<Turn> live() {
    return Collections.unmodifiableSet(live);
  }

  /** Whether any turn is in progress, as far as a glance shows. */
  public boolean isAnyRunning() {
    for (Turn turn : live) {
      if (turn.job() != null) {
        return true;
      }
    }
    return false;
  }

  /** How many messages were handled; it lags by the turns in progress. */
  public long handled() {
    return handledByEnded.sum() + live.stream().mapToLong(turn -> turn.handled).sum();
  }
}
