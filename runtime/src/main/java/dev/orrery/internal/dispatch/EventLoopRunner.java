package dev.orrery.internal.dispatch;

import io.vertx.core.internal.ContextInternal;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** Runs turns on a Vert.x event loop, letting it serve its sockets between any two of a job's. */
record EventLoopRunner(ContextInternal context, Turns turns) implements Runner {
  private static final int SHORT_BUDGET = 64;

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A turn does not throw.
  public void schedule(Job job) {
    turns.activity().begin();
    try {
      Runnable turn = () -> turns.run(job, Turn.Kind.BRIEF);
      // Netty runs plain tasks for up to a second before it polls sockets again, but it picks up
      // scheduled ones only after a poll.
      context.nettyEventLoop().schedule(() -> context.dispatch(turn), 0, TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException closed) {
      // The application closed its Vert.x first; the job must still be able to finish and stop.
      Thread.startVirtualThread(() -> turns.run(job, Turn.Kind.BRIEF));
    } catch (OutOfMemoryError e) {
      turns.health().fail(e);
    }
  }

  @Override
  public int budget() {
    return SHORT_BUDGET;
  }
}
