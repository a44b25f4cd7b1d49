package dev.orrery.internal.limit;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/**
 * Lets each kind of log line through ten times, and then once in ten seconds. A line that passes
 * says how many like it were left out. For any thread.
 */
public final class LogLimit {
  private static final int BURST = 10;
  private static final long PERIOD_NANOS = 10_000_000_000L;

  private final LongSupplier nanoClock;
  private final Map<Object, Allowance> allowances = new HashMap<>();

  private static final class Allowance {
    /** Each line moves this on by a period; a whole burst is allowed again once it has come. */
    long fullAt;

    long leftOut;

    Allowance(long now) {
      fullAt = now;
    }
  }

  public LogLimit(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /** As {@link Logger#warn(String, Object...)}. The format is the kind, so it is a constant. */
  public void warn(Logger log, String format, @Nullable Object... arguments) {
    write(log, Level.WARN, format, arguments);
  }

  /** As {@link #warn}, for an error. */
  public void error(Logger log, String format, @Nullable Object... arguments) {
    write(log, Level.ERROR, format, arguments);
  }

  /**
   * What to add to a line of this kind, or null if it is to be left out.
   *
   * @param kind is kept for ever, so it is made of constants and classes, never of ids or names
   */
  public synchronized @Nullable String admit(Object kind) {
    long now = nanoClock.getAsLong();
    Allowance allowance = allowances.computeIfAbsent(kind, first -> new Allowance(now));
    long owed = Math.max(0, allowance.fullAt - now);
    if (owed > (BURST - 1) * PERIOD_NANOS) {
      allowance.leftOut++;
      return null;
    }
    allowance.fullAt = now + owed + PERIOD_NANOS;
    long leftOut = allowance.leftOut;
    allowance.leftOut = 0;
    return leftOut == 0 ? "" : " (and " + leftOut + " like it that were not logged)";
  }

  private void write(Logger log, Level level, String format, @Nullable Object[] arguments) {
    String more = admit(format);
    if (more != null) {
      log.atLevel(level).log(format + more, arguments);
    }
  }
}
