package dev.orrery.internal.service;

import dev.orrery.Reason;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.CallStage;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stages whose outcomes one service awaits as messages. For its own turns. */
final class Pipes {
  private final Cell<?> cell;
  private final Callbacks callbacks;
  private int open;

  Pipes(Cell<?> cell, Callbacks callbacks) {
    this.callbacks = callbacks;
    this.cell = cell;
  }

  <T> void pipe(
      CompletionStage<T> stage, BiFunction<@Nullable T, @Nullable Throwable, ?> toMessage) {
    CallStage.observe(stage, outcome -> cell.enqueue(new Outcome<>(outcome, toMessage)));
    open++;
  }

  /** Other threads get a recent answer. */
  boolean hasOpen() {
    return open > 0;
  }

  private final class Outcome<T> extends Signal {
    private final Supplier<T> outcome;
    private final BiFunction<@Nullable T, @Nullable Throwable, ?> toMessage;

    Outcome(Supplier<T> outcome, BiFunction<@Nullable T, @Nullable Throwable, ?> toMessage) {
      super(toMessage);
      this.outcome = outcome;
      this.toMessage = toMessage;
    }

    @Override
    @Nullable Object open() {
      open--;
      return unpack(toMessage);
    }

    /** The service's function is not for this thread, so the dead letter has the bare outcome. */
    @Override
    void dropped() {
      callbacks.deliver(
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
}
