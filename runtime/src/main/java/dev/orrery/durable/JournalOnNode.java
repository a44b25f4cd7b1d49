package dev.orrery.durable;

import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.internal.journal.Store;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;

/** What one journal runs on one node, and whom it tells of that node's commits. Thread-safe. */
final class JournalOnNode implements AutoCloseable {
  private final Node node;
  private final Store store;
  private final Function<String, Collection<String>> projectionsOf;
  private final Map<String, Courier> couriers = new ConcurrentSkipListMap<>();
  private final Map<String, Sweeper> ageing = new ConcurrentSkipListMap<>();

  /** For each type, the last batch that its projections were told of. */
  private final Map<String, Long> announced = new ConcurrentHashMap<>();

  /** The function gives the names of a type's projections that this process has declared. */
  JournalOnNode(Node node, Store store, Function<String, Collection<String>> projectionsOf) {
    this.node = node;
    this.store = store;
    this.projectionsOf = projectionsOf;
  }

  synchronized Registration deliverMessages(Key<?> key) {
    if (couriers.containsKey(key.name())) {
      throw new IllegalStateException(
          "Node %s already delivers the durable messages of '%s'".formatted(node, key.name()));
    }
    Courier courier = new Courier(node, store, key);
    couriers.put(key.name(), courier);
    return () -> {
      if (couriers.remove(key.name(), courier)) {
        courier.close();
      }
    };
  }

  /** Has the type's old events dropped now and from now on, if it asks for that. */
  void age(DurableType<?, ?, ?> type) {
    SnapshotFormat<?> format = type.snapshots();
    if (format == null || !format.dropsEvents()) {
      return;
    }
    String name = type.key().name();
    Sweeper.Chore chore =
        now ->
            store.schema().isCurrent()
                    && store.ageing().step(name, format.version(), projectionsOf.apply(name))
                ? now
                : Sweeper.NEVER;
    synchronized (this) {
      try {
        ageing.computeIfAbsent(
            name, first -> new Sweeper(node, store, "orrery.ageing/" + name, chore));
      } catch (IllegalStateException closing) {
        return; // The next node to run the type will do it.
      }
    }
    wakeAgeing(name);
  }

  void wakeAgeing(String type) {
    Sweeper sweeper = ageing.get(type);
    if (sweeper != null) {
      sweeper.wakeBy(0);
    }
  }

  void announceEvents(String type, long batch) {
    Long before = announced.put(type, batch);
    if (before == null || before != batch) {
      Doorbell.group(node, Doorbell.forEvents(type))
          .members()
          .forEach(doorbell -> Doorbell.ring(doorbell, ""));
    }
  }

  void announceMessage(Key<?> type, String id) {
    Courier courier = couriers.get(type.name());
    if (courier == null || !courier.notifyHere(id, true)) {
      Courier.notifyElsewhere(node, type, id);
    }
  }

  @Override
  public void close() {
    couriers.values().forEach(Courier::close);
    ageing.values().forEach(Sweeper::close);
  }
}
