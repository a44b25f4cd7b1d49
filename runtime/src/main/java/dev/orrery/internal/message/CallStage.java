package dev.orrery.internal.message;

import dev.orrery.CallException;
import dev.orrery.internal.limit.Health;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stage of an ask or send. It completes on a virtual thread, where user code is harmless. */
public final class CallStage<R> extends CompletableFuture<R> {
  private final Call<R> call;
  private @Nullable Runnable shortcut;
  private boolean ended;
  private boolean hasDependents;

  /** Whoever has it as a future can complete it, so the call alone no longer decides. */
  private volatile boolean exposed;

  private CallStage(Call<R> call) {
    this.call = call;
  }

  static <R> CallStage<R> of(Call<R> call) {
    CallStage<R> stage = new CallStage<>(call);
    call.whenDone(stage::end);
    return stage;
  }

  /**
   * Tells a listener inside the runtime when any stage has completed; for one of ours, without the
   * hop to a virtual thread. The listener runs on any thread. It gets a supplier, to be used in a
   * service's turn, that returns the value or throws, perhaps a {@link CompletionException}.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The listener does not throw.
  public static <T extends @Nullable Object> void observe(
      CompletionStage<T> stage, Consumer<Supplier<T>> listener) {
    if (stage instanceof CallStage<T> ours
        && !ours.exposed
        && ours.takeShortcut(() -> listener.accept(ours.call::result))) {
      return;
    }
    stage.whenComplete(
        (value, error) ->
            listener.accept(
                () -> {
                  if (error != null) {
                    throw new CompletionException(null, error);
                  }
                  return value;
                }));
  }

  @Override
  public CompletableFuture<R> toCompletableFuture() {
    synchronized (this) {
      exposed = true;
    }
    return this;
  }

  /** Each method that adds a dependent stage calls this first. */
  @Override
  public synchronized <U> CompletableFuture<U> newIncompleteFuture() {
    hasDependents = true;
    return new CompletableFuture<>();
  }

  /** The error inside the wrappers that stages add. */
  public static Throwable unwrap(Throwable error) {
    Throwable inner = error;
    while (inner instanceof CompletionException && inner.getCause() != null) {
      inner = inner.getCause();
    }
    return inner;
  }

  private boolean takeShortcut(Runnable action) {
    synchronized (this) {
      if (!ended) {
        boolean free = shortcut == null;
        shortcut = free ? action : shortcut;
        return free;
      }
    }
    action.run();
    return true;
  }

  private void end() {
    Runnable action;
    boolean runsNoUserCode;
    synchronized (this) {
      ended = true;
      action = shortcut;
      // As when the stage was only piped. The lock keeps dependents out until it is complete.
      runsNoUserCode = !hasDependents && !exposed && call.hasPlainResult();
      if (runsNoUserCode) {
        publish();
      }
    }
    if (action != null) {
      action.run();
      shortcut = null; // A full heap has this method run again.
    }
    if (!runsNoUserCode) {
      call.messaging().callbacks.run(this::publish);
    }
  }

  private void publish() {
    while (!isDone()) {
      try {
        try {
          complete(call.result());
        } catch (CallException e) {
          completeExceptionally(e);
        }
      } catch (OutOfMemoryError e) {
        Health.awaitMemory();
      }
    }
  }
}
