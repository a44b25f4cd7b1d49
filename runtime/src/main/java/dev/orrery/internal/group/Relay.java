package dev.orrery.internal.group;

import static java.util.Objects.requireNonNull;

import dev.orrery.Reason;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Weight;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.Intake;
import dev.orrery.internal.service.Keeper;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The service that hands what other nodes publish to this node's subscribers. Many subscribers or a
 * slow codec make it slower than its links, and the application cannot give it a capacity. So its
 * mailbox counts against the links' budget, of which it takes no more than it leaves.
 */
final class Relay<M> implements Service<M>, Keeper, Intake {
  /** It may hold this much whatever the budget, so a stalled link silences no topic. */
  private static final int ASSURED_BYTES = 256 * 1024;

  private final String name;
  private final Budget.Account account;
  private final Consumer<M> subscribers;
  private volatile @Nullable Cell<?> cell;

  // Guarded by this. The sizes are of the messages in the mailbox, the oldest first.
  private final ArrayDeque<Long> sizes = new ArrayDeque<>(0);
  private long heldBytes;

  Relay(String name, Budget.Account account, Consumer<M> subscribers) {
    this.name = name;
    this.account = account;
    this.subscribers = subscribers;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void spawned(Cell<?> spawned) {
    cell = spawned;
    spawned.takeThrough(this);
  }

  @Override
  public void take(Envelope envelope, Consumer<Envelope> mailbox) {
    if (!tryQueue(envelope, mailbox)) {
      String detail = name + " is too far behind its publishers; see " + Budget.SETTING;
      requireNonNull(cell).refuse(envelope, Reason.BUFFER_FULL, detail);
    }
  }

  @Override
  public void receive(ServiceContext<M> context, M message) {
    giveBackWhatHasLeft();
    subscribers.accept(message);
  }

  @Override
  public void ended() {
    giveBackWhatHasLeft();
  }

  private synchronized boolean tryQueue(Envelope envelope, Consumer<Envelope> mailbox) {
    boolean fits = heldBytes < ASSURED_BYTES || heldBytes < account.room();
    if (fits) {
      long bytes = Weight.of(envelope);
      sizes.add(bytes);
      heldBytes += bytes;
      account.take(bytes);
      mailbox.accept(envelope);
    }
    // A message that is undecodable, or comes after the stop, leaves without being received.
    giveBackWhatHasLeft();
    return fits;
  }

  private synchronized void giveBackWhatHasLeft() {
    for (int queued = requireNonNull(cell).backlog(); sizes.size() > queued; ) {
      long bytes = sizes.remove();
      heldBytes -= bytes;
      account.giveBack(bytes);
    }
  }
}
