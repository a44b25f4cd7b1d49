package dev.orrery.internal.service;

import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.message.Caller;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What others may see of a service, from any thread. Each answer is recent, not exact. */
public record ServiceView(Cell<?> cell) {
  public String dispatcher() {
    return cell.setup.dispatcher().toString();
  }

  /** The class of the instance. */
  public Class<?> type() {
    return cell.instance.type();
  }

  public @Nullable String entityType() {
    return cell.setup.keeper().entityType();
  }

  public String state() {
    if (!cell.isEnding() && cell.setup.leaseState() == Lease.State.SUSPENDED) {
      return "suspended";
    }
    return switch (cell.phase()) {
      case STARTING -> "starting";
      case RUNNING, SUSPENDED -> cell.isBusy() ? "busy" : "idle";
      case RESTARTING -> "restarting";
      case STOPPING, STOPPED -> "stopping";
    };
  }

  public OptionalInt capacity() {
    return cell.spec.capacity();
  }

  /** The time it has spent running, as the monitor's samples estimate it. */
  public int busyMillis() {
    return cell.busyMillis();
  }

  public int stashed() {
    Extras own = cell.instance.extrasIfAny();
    return own != null ? own.stash().size() : 0;
  }

  public boolean hasForks() {
    return cell.instance.hasOtherTasks();
  }

  /** Whether nothing of its own would keep it from passivating now. */
  public boolean isQuiet() {
    return !cell.hasReader() && !cell.instance.hasMessagesInFlight() && !hasForks();
  }

  /** Whether it gets on by itself, and does not wait for a message, an answer or a database. */
  public boolean isWorking() {
    return cell.isBusy()
        && !cell.isParked()
        && tasks().stream()
            .noneMatch(task -> task.waitingFor() instanceof Caller || Waits.isInAwait(task));
  }

  /** The lease of an entity or a singleton. */
  public @Nullable LeaseGuard lease() {
    return cell.setup.keeper().lease();
  }

  public @Nullable Cell<?> parent() {
    return cell.parent();
  }

  public List<Cell<?>> children() {
    return cell.children();
  }

  /** Its turns in progress, each with its thread and what it waits for. */
  public List<Turn> tasks() {
    Tasks tasks = cell.instance.tasks();
    return tasks != null ? tasks.all() : cell.setup.spawner().turnsOf(cell);
  }
}
