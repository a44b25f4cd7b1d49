package dev.orrery.cluster.internal.membership;

import com.hazelcast.logging.AbstractLogger;
import com.hazelcast.logging.ILogger;
import com.hazelcast.logging.LogEvent;
import com.hazelcast.logging.LoggerFactorySupport;
import dev.orrery.internal.limit.LogLimit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends Hazelcast's log to SLF4J at DEBUG, apart from errors and refused joins. Each member that
 * comes or goes makes it write a page of warnings, where Orrery's own line says the same.
 */
public final class HazelcastLog extends LoggerFactorySupport {
  private static final AtomicInteger LOST_TASKS = new AtomicInteger();

  /**
   * How many of Hazelcast's scheduled tasks an error has ended in this JVM. Each is over for good,
   * it may be the heartbeat, and only the log tells.
   */
  static int lostTasks() {
    return LOST_TASKS.get();
  }

  /** Hazelcast has one logger factory in a JVM. An application's own choice stands. */
  static void install() {
    if (System.getProperty("hazelcast.logging.type") == null) {
      System.getProperties().putIfAbsent("hazelcast.logging.class", HazelcastLog.class.getName());
    }
  }

  @Override
  protected ILogger createLogger(String name) {
    return new Quiet(LoggerFactory.getLogger(name));
  }

  private static final class Quiet extends AbstractLogger {
    private static final int REMEMBERED = 100;

    /** A refused node tries again every few seconds. */
    private final Set<String> said = ConcurrentHashMap.newKeySet();

    private final LogLimit logLimit = new LogLimit(System::nanoTime);
    private final Logger log;

    Quiet(Logger log) {
      this.log = log;
    }

    @Override
    public void log(Level level, @Nullable String message) {
      log(level, message, null);
    }

    @Override
    public void log(Level level, @Nullable String message, @Nullable Throwable thrown) {
      if (level.equals(Level.SEVERE)) {
        if (thrown instanceof Error && log.getName().endsWith(".ExecutionService")) {
          LOST_TASKS.incrementAndGet();
        }
        String more = logLimit.admit(level);
        if (more != null) {
          log.error(message + more, thrown);
        }
      } else if (level.equals(Level.WARNING)
          && message != null
          && isRefusedJoin(message)
          && isNew(message)) {
        log.warn(
            "{} (all nodes need the same orrery.cluster.name, and either seeds or dns)", message);
      } else if (level.intValue() >= Level.INFO.intValue()) {
        log.debug(message, thrown);
      } else {
        log.trace(message, thrown);
      }
    }

    @Override
    @SuppressWarnings("removal") // Deprecated, but abstract.
    public void log(LogEvent event) {
      log(
          event.getLogRecord().getLevel(),
          event.getLogRecord().getMessage(),
          event.getLogRecord().getThrown());
    }

    @Override
    public Level getLevel() {
      return log.isTraceEnabled() ? Level.FINEST : Level.INFO;
    }

    @Override
    public boolean isLoggable(Level level) {
      return level.intValue() >= getLevel().intValue();
    }

    private boolean isNew(String message) {
      if (said.size() > REMEMBERED) {
        said.clear();
      }
      return said.add(message);
    }

    private static boolean isRefusedJoin(String message) {
      return message.contains("invalid join request") || message.contains("could not join cluster");
    }
  }
}
