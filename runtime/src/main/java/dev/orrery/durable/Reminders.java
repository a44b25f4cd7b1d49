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
import dev.orrery.internal.journal.JournalSettings;
import dev.orrery.internal.journal.ReminderTable;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.service.Keeper;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one journal's reminders. Thread-safe.
 *
 * <p>A service for each type sleeps on its node's clock until the earliest is due. Only the look
 * for what other processes have set runs on real time, so a test that skips a month polls nothing.
 */
final class Reminders implements AutoCloseable {
  private static final int CLAIM_LIMIT = 256;

  private enum Sweep {
    NOW
  }

  private final Store store;
  private final JournalSettings settings;
  private final Set<Sweeper> sweepers = new CopyOnWriteArraySet<>();
  private volatile boolean closed;

  Reminders(Store store, JournalSettings settings) {
    this.store = store;
    this.settings = settings;
    store.onPoll(() -> sweepers.forEach(Sweeper::wake));
  }

  Duration defaultPeriod() {
    return settings.reminderRepeat();
  }

  Registration deliver(Node node, String type, Consumer<ReminderTable.Due> delivery) {
    if (closed) {
      throw new IllegalStateException("The journal is closed");
    }
    return new Sweeper(node, type, delivery).start();
  }

  void requireDelivery(String type) {
    if (sweepers.stream().noneMatch(sweeper -> sweeper.type.equals(type))) {
      throw new IllegalStateException(
          "Nothing would deliver a reminder of '%s'; call Journal.deliverReminders before hosting it"
              .formatted(type));
    }
  }

  void wasSet(String type, long dueAtMillis) {
    for (Sweeper sweeper : sweepers) {
      if (sweeper.type.equals(type) && dueAtMillis < sweeper.wakesAtMillis) {
        sweeper.wake();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    sweepers.forEach(Sweeper::close);
  }

  private final class Sweeper implements Service<Sweep>, Registration, Keeper {
    private final Node node;
    private final String type;
    private final Consumer<ReminderTable.Due> delivery;

    /** True while a sweep is on its way, and for ever once the service has stopped. */
    private final AtomicBoolean woken = new AtomicBoolean(true);

    private volatile long wakesAtMillis = Long.MAX_VALUE;
    private volatile @Nullable Handle<Sweep> self;
    private @Nullable Scheduled timer;
    private boolean failing;

    Sweeper(Node node, String type, Consumer<ReminderTable.Due> delivery) {
      this.node = node;
      this.type = type;
      this.delivery = delivery;
    }

    Registration start() {
      Handle<Sweep> handle =
          node.spawn(Spec.of(Sweep.class, () -> this).supervised(Supervision.resume()));
      self = handle;
      sweepers.add(this);
      handle.tell(Sweep.NOW);
      return this;
    }

    void wake() {
      Handle<Sweep> handle = self;
      if (handle != null && woken.compareAndSet(false, true)) {
        handle.tell(Sweep.NOW);
      }
    }

    @Override
    public String name() {
      return "reminders:" + type;
    }

    @Override
    public Dispatcher dispatcher() {
      return Dispatcher.sequential();
    }

    @Override
    public void receive(ServiceContext<Sweep> context, Sweep sweep) {
      // Both before the query, so that a reminder which it misses brings another sweep.
      wakesAtMillis = Long.MAX_VALUE;
      woken.set(false);
      if (timer != null) {
        timer.cancel();
      }
      try {
        sweep(context);
        failing = false;
      } catch (SQLException e) {
        if (!failing) {
          context.log().warn("Reminders of '{}' wait for the database: {}", type, e.getMessage());
        }
        failing = true;
      }
    }

    private void sweep(ServiceContext<Sweep> context) throws SQLException {
      OptionalLong next = store.reminders().nextDueMillis(type);
      long now = context.clock().millis();
      if (next.orElse(Long.MAX_VALUE) <= now) {
        for (ReminderTable.Due due : store.reminders().claimDue(type, now, CLAIM_LIMIT)) {
          try {
            delivery.accept(due);
          } catch (RuntimeException e) {
            context.log().error("Cannot deliver {} of '{}'; it will come again", due, type, e);
          }
        }
        next = store.reminders().nextDueMillis(type);
      }
      if (next.isPresent()) {
        wakesAtMillis = next.getAsLong();
        Instant due = Instant.ofEpochMilli(next.getAsLong());
        timer = context.after(Duration.between(context.clock().instant(), due), Sweep.NOW);
      }
    }

    /** It stays registered, as other services of a closing node may yet set reminders. */
    @Override
    public void onStop(ServiceContext<Sweep> context) {
      woken.set(true);
    }

    @Override
    public void close() {
      Handle<Sweep> handle = self;
      if (sweepers.remove(this) && handle != null) {
        var unused = node.stop(handle);
      }
    }
  }
}
