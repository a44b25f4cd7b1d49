package dev.orrery.internal.service;

import dev.orrery.internal.dispatch.Baton;
import dev.orrery.internal.dispatch.Runners;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Chain;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of a service that may wait. The main task reads the mailbox; the others are forks and a
 * re-entrant service's handlers. Once there are others, whichever task runs holds the baton.
 */
final class Tasks {
  private record Blocked(int serial, Caller call) {}

  private final Cell<?> cell;
  private final Turns turns;
  private final Runners runners;
  private final int maxTasks;

  // Guarded by this.
  private @Nullable Turn main;
  private @Nullable Set<Turn> others;

  // Written by the task that is running.
  private @Nullable Baton baton;
  private int forks;
  private int calls;
  private volatile int handlers;

  /** The latest call by the main task, which holds up the mailbox until it is done. */
  private volatile @Nullable Blocked blocked;

  Tasks(Cell<?> cell, Turns turns, Runners runners, int maxTasks) {
    this.cell = cell;
    this.turns = turns;
    this.runners = runners;
    this.maxTasks = maxTasks;
  }

  void enter(Turn turn) {
    if (baton != null) {
      turn.carry(baton);
      turn.acquireBaton();
    }
    synchronized (this) {
      main = turn;
    }
  }

  void leave(Turn turn) {
    synchronized (this) {
      // The mailbox was given up a moment ago, so the next turn may have entered already.
      if (main == turn) {
        main = null;
        blocked = null;
      }
    }
    turn.releaseBaton();
  }

  /** Between messages, the main task goes to the back of the line. */
  void letOthersRun(Turn turn) {
    if (baton != null && baton.isWanted()) {
      turn.releaseBaton();
      turn.acquireBaton();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the baton.
  void startHandler(Turn starter, Consumer<Turn> handler) {
    handlers++;
    start(starter, handler.andThen(task -> handlers--));
  }

  void startFork(Turn starter, Consumer<Turn> fork) {
    if (forks >= maxTasks) {
      throw new IllegalStateException(
          "%s has %d forked tasks already; see orrery.node.max-tasks"
              .formatted(cell.label(), forks));
    }
    forks++;
    start(starter, fork.andThen(task -> forks--));
  }

  private void start(Turn starter, Consumer<Turn> body) {
    Baton shared = baton == null ? new Baton() : baton;
    baton = shared;
    starter.carry(shared);
    Turn task = turns.prepare(cell, Turn.Kind.TASK);
    task.carry(shared);
    synchronized (this) {
      others = others == null ? new LinkedHashSet<>() : others;
      others.add(task);
    }
    // The thread starts only once the task has the baton, so tasks begin in order.
    shared.request(() -> runners.startTask(() -> turns.run(task, body.andThen(this::end))));
  }

  private void end(Turn task) {
    synchronized (this) {
      if (others != null) {
        others.remove(task);
      }
    }
    // The main task may be parked until this one ends, or idle while this one failed the service.
    if (cell.hasFlags() || cell.phase() != Lifecycle.Phase.RUNNING) {
      cell.nudge();
    }
    task.releaseBaton();
  }

  boolean hasHandlers() {
    return handlers > 0;
  }

  boolean isAtHandlerLimit() {
    return handlers >= maxTasks;
  }

  boolean hasOthers() {
    return handlers + forks > 0;
  }

  /** Cancels every task but the caller's. For any thread. */
  void cancelOthers() {
    Turn own = Turn.current();
    for (Turn task : all()) {
      if (task != own) {
        task.cancel();
      }
    }
  }

  /** For any thread. */
  synchronized List<Turn> all() {
    List<Turn> all = new ArrayList<>(others == null ? Set.of() : others);
    if (main != null) {
      all.addFirst(main);
    }
    return all;
  }

  /** Numbers a blocking call that the current task is about to make. */
  int beginCall(Caller call) {
    calls++;
    if (Turn.current() == main) {
      blocked = new Blocked(calls, call);
    }
    return calls;
  }

  /** Names the cycle if the mailbox is held up by one of the chain's calls. For any thread. */
  @Nullable String cycleClosedBy(@Nullable Chain chain) {
    Blocked on = chain == null ? null : blocked;
    return chain == null || on == null || on.call.isDone()
        ? null
        : chain.cycleThrough(cell.messaging().node().incarnation(), cell.id(), on.serial);
  }
}
