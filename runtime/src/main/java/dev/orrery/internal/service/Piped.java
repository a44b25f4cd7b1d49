package dev.orrery.internal.service;

import dev.orrery.Reason;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.CallStage;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The outcome of a stage, on its way to the service that piped it. */
final class Piped<T> extends Signal {
  private final Cell<?> cell;
  private final Supplier<T> outcome;
  private final BiFunction<@Nullable T, @Nullable Throwable, ?> toMessage;

  Piped(
      Cell<?> cell,
      Supplier<T> outcome,
      BiFunction<@Nullable T, @Nullable Throwable, ?> toMessage) {
    super(toMessage);
    this.cell = cell;
    this.outcome = outcome;
    this.toMessage = toMessage;
  }

  @Override
  @Nullable Object open() {
    return unpack(toMessage);
  }

  /** The service's function is not for this thread, so the dead letter has the bare outcome. */
  @Override
  void dropped() {
    cell.post()
        .callback(
            () -> {
              Object lost = unpack((value, error) -> error == null ? value : error);
              if (lost != null) {
                String detail = cell.label() + " stopped before the stage it piped completed";
                cell.refuse(new Envelope(lost), Reason.STOPPED, detail);
              }
            });
  }

  private @Nullable Object unpack(BiFunction<@Nullable T, @Nullable Throwable, ?> use) {
    T value;
    try {
      value = outcome.get();
    } catch (RuntimeException e) {
      return use.apply(null, CallStage.unwrap(e));
    }
    return use.apply(value, null);
  }
}
