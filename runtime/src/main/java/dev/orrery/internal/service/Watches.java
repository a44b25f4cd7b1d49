package dev.orrery.internal.service;

import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.Terminated;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.message.Target;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The watches that one service has made. A watch that was closed delivers nothing. */
final class Watches {
  private record Termination(Handle<?> handle, Reason reason) implements Terminated {}

  private final Cell<?> cell;
  private @Nullable Set<LateRegistration> open;

  Watches(Cell<?> cell) {
    this.cell = cell;
  }

  Registration watch(Handle<?> handle, Function<Terminated, ?> toMessage) {
    Set<LateRegistration> all =
        open == null ? Collections.synchronizedSet(new LinkedHashSet<>()) : open;
    open = all;
    LateRegistration watch = new LateRegistration();
    watch.set(
        Target.of(handle)
            .watch(
                reason ->
                    cell.enqueue(
                        new Signal(new Termination(handle, reason)) {
                          @Override
                          @Nullable Object open() {
                            return all.remove(watch)
                                ? toMessage.apply((Terminated) message())
                                : null;
                          }
                        })));
    all.add(watch);
    return () -> {
      all.remove(watch);
      watch.close();
    };
  }

  void closeAll() {
    if (open != null) {
      List.copyOf(open).forEach(LateRegistration::close);
      open.clear();
    }
  }
}
