package dev.orrery.internal.service;

import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.registry.Registry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One service's handles for other protocols, and its {@link Intake}. They last through restarts, as
 * its own does.
 */
final class Adapters {
  private final Cell<?> cell;
  private final Registry registry;
  private final Map<Class<?>, Adapter<?>> byType = new LinkedHashMap<>(0);

  /** Read by the senders. */
  volatile @Nullable Intake intake;

  Adapters(Cell<?> cell, Registry registry) {
    this.cell = cell;
    this.registry = registry;
  }

  @SuppressWarnings("unchecked") // Each is stored under its own type.
  <T> Handle<T> adapter(Class<T> type, Function<? super T, ?> translate) {
    Adapter<T> adapter = (Adapter<T>) byType.get(type);
    if (adapter == null) {
      Registry.Slot slot = registry.reserve();
      adapter = new Adapter<>(slot, type, translate);
      slot.put(adapter);
      byType.put(type, adapter);
    }
    adapter.translate = translate;
    return adapter;
  }

  void removeAll() {
    byType.values().forEach(adapter -> adapter.slot.remove());
  }

  private final class Adapter<T> extends AddressedTarget<T> {
    final Registry.Slot slot;
    private final Letter.Adaptation adaptation;

    /** Only for the service's turns. */
    Function<? super T, ?> translate;

    Adapter(Registry.Slot slot, Class<T> type, Function<? super T, ?> translate) {
      super(cell.messaging(), new Address.Fixed(cell.messaging().node(), slot.id()), type);
      this.slot = slot;
      this.translate = translate;
      adaptation = new Letter.Adaptation(type, this::apply);
    }

    @SuppressWarnings("unchecked") // Class.cast would refuse a boxed value for a primitive type.
    private @Nullable Object apply(Object message) {
      return translate.apply((T) message);
    }

    @Override
    public void deliver(Envelope envelope) {
      cell.deliver(Letter.of(envelope).adapted(adaptation));
    }

    @Override
    public Registration watch(Consumer<Reason> watcher) {
      return cell.watch(watcher);
    }
  }
}
