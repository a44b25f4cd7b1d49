package dev.orrery.durable;

import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.internal.journal.ReminderTable;
import dev.orrery.internal.journal.Store;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers one journal's reminders. Thread-safe. */
final class Reminders implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
  private static final int CLAIM_LIMIT = 256;

  /** It outlives its sweeper's service, as other services of a closing node may set reminders. */
  private record Delivery(String type, Sweeper sweeper) {}

  private final Store store;
  private final List<Delivery> deliveries = new CopyOnWriteArrayList<>();

  Reminders(Store store) {
    this.store = store;
  }

  Registration deliver(Node node, String type, Consumer<ReminderTable.Due> receiver) {
    Sweeper.Chore chore = now -> sweep(type, receiver, now);
    Delivery delivery =
        new Delivery(type, new Sweeper(node, store, "orrery.reminders/" + type, chore));
    deliveries.add(delivery);
    return () -> {
      if (deliveries.remove(delivery)) {
        delivery.sweeper.close();
      }
    };
  }

  void requireDelivery(String type) {
    if (deliveries.stream().noneMatch(delivery -> delivery.type.equals(type))) {
      throw new IllegalStateException(
          "Nothing would deliver a reminder of '%s'; call Journal.deliverReminders before hosting it"
              .formatted(type));
    }
  }

  void wasSet(String type, long dueAtMillis) {
    for (Delivery delivery : deliveries) {
      if (delivery.type.equals(type)) {
        delivery.sweeper.wakeBy(dueAtMillis);
      }
    }
  }

  private long sweep(String type, Consumer<ReminderTable.Due> receiver, long now)
      throws SQLException {
    long next = store.reminders().nextDueMillis(type).orElse(Sweeper.NEVER);
    if (next > now) {
      return next;
    }
    for (ReminderTable.Due due : store.reminders().claimDue(type, now, CLAIM_LIMIT)) {
      try {
        receiver.accept(due);
      } catch (RuntimeException e) {
        store.logLimit().error(LOG, "Cannot deliver {} of '{}'; it will come again", due, type, e);
      }
    }
    return store.reminders().nextDueMillis(type).orElse(Sweeper.NEVER);
  }

  @Override
  public void close() {
    deliveries.forEach(delivery -> delivery.sweeper.close());
    deliveries.clear();
  }
}
