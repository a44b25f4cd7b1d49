package dev.orrery.internal.dispatch;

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

  public Turns(Activity activity) {
    this.activity = activity;
  }

  public Activity activity() {
    return activity;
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
    Turn.bind(turn);
    live.add(turn);
    try {
      body.accept(turn);
    } finally {
      live.remove(turn);
      turn.thread = null;
      Turn.bind(null);
      handledByEnded.add(turn.handled);
      activity.end();
    }
  }

  void run(Job job, Turn.Kind kind) {
    run(prepare(job, kind), job::run);
  }

  void addWorker(Turn turn) {
    live.add(turn);
  }

  public Collection<Turn> live() {
    return Collections.unmodifiableSet(live);
  }

  /** How many messages were handled; it lags by the turns in progress. */
  public long handled() {
    return handledByEnded.sum() + live.stream().mapToLong(turn -> turn.handled).sum();
  }
}
