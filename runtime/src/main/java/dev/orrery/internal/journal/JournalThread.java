package dev.orrery.internal.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.dispatch.ProcessEnded;
import dev.orrery.internal.limit.LogLimit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread of the journal's own, which outlives whatever its steps throw, a full heap included. */
final class JournalThread {
  private static final Logger LOG = LoggerFactory.getLogger(JournalThread.class);
  private static final long PAUSE_NANOS = MILLISECONDS.toNanos(100);

  private JournalThread() {}

  /** Repeats the step until it returns false. */
  static void start(Machine machine, String name, LogLimit logLimit, BooleanSupplier step) {
    machine.startPlatform(
        name,
        true,
        () -> {
          Throwable unreported = null;
          for (boolean more = true; more; ) {
            try {
              if (unreported != null) {
                Throwable failure = unreported;
                unreported = null;
                machine.park(name, PAUSE_NANOS);
                logLimit.error(LOG, "The thread {} goes on after a failure", name, failure);
              }
              more = step.getAsBoolean();
            } catch (ProcessEnded e) {
              throw e;
            } catch (Throwable e) {
              unreported = e; // Nothing here may allocate.
            }
          }
        });
  }
}
