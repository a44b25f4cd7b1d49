package dev.orrery.internal.service;

import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Mailbox;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What an operator may see of a service, from any thread. Each answer is recent, not exact. */
public record ServiceView(Cell<?> cell) {
  public String dispatcher() {
    return cell.home.dispatcher().toString();
  }

  /** The class of the instance. */
  public Class<?> type() {
    return cell.service.getClass();
  }

  public String state() {
    return switch (cell.phase) {
      case Lifecycle.NEW -> "starting";
      case Lifecycle.RUNNING -> cell.isBusy() ? "busy" : "idle";
      case Lifecycle.PAUSED -> "restarting";
      default -> "stopping";
    };
  }

  public OptionalInt capacity() {
    int capacity = cell.home.capacity();
    return capacity == Mailbox.UNBOUNDED ? OptionalInt.empty() : OptionalInt.of(capacity);
  }

  /** The time it has spent running, as the monitor's samples estimate it. */
  public int busyMillis() {
    return cell.busyMillis;
  }

  public int stashed() {
    Belongings own = cell.belongings;
    return own == null ? 0 : own.stash.size();
  }

  public boolean hasForks() {
    return cell.tasks != null && cell.tasks.hasOthers();
  }

  public @Nullable Cell<?> parent() {
    return cell.parent;
  }

  public List<Cell<?>> children() {
    return Family.children(cell);
  }

  /** Its turns in progress, each with its thread and what it waits for. */
  public List<Turn> tasks() {
    return cell.tasks != null
        ? cell.tasks.all()
        : cell.home.services().turns.live().stream().filter(turn -> turn.job() == cell).toList();
  }
}
