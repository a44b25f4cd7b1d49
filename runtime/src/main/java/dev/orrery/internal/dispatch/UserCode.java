package dev.orrery.internal.dispatch;

import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.internal.limit.LogLimit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/**
 * The door into the application's code, the same on each of a node's threads. It sets the context
 * class loader, clears an interrupt that was meant for earlier code, and contains whatever is
 * thrown: its methods return that, or null. A service's life cycle adds the check of its lease.
 */
public final class UserCode {
  /** Some of the application's code. */
  @FunctionalInterface
  public interface Body {
    void run() throws Throwable;
  }

  private final @Nullable ClassLoader loader;

  /** The application's code gets the calling thread's context class loader. */
  public UserCode() {
    loader = Thread.currentThread().getContextClassLoader();
  }

  public @Nullable Throwable run(Body body) {
    try {
      enter();
      body.run();
      return null;
    } catch (Throwable failure) {
      return contained(failure);
    }
  }

  /** As {@link #run}, with no lambda to allocate. */
  public <M> @Nullable Throwable receive(Service<M> service, ServiceContext<M> context, M message) {
    try {
      enter();
      service.receive(context, message);
      return null;
    } catch (Throwable failure) {
      return contained(failure);
    }
  }

  /** Only readies the thread, for a caller that needs a result and so catches for itself. */
  public void enter() {
    Thread thread = Thread.currentThread();
    if (thread.getContextClassLoader() != loader) {
      thread.setContextClassLoader(loader);
    }
    // A cancelled task keeps its interrupt, since that is what makes it unwind.
    Turn interrupted = Thread.interrupted() ? Turn.current() : null;
    if (interrupted != null && interrupted.isCancelled()) {
      thread.interrupt();
    }
  }

  /** What a catch of everything may keep: not the end of a simulated process. */
  public static Throwable contained(Throwable failure) {
    if (failure instanceof ProcessEnded ended) {
      throw ended;
    }
    return failure;
  }

  /** An exception's class and message. Its methods are the application's, and may throw too. */
  public static String describe(Throwable exception) {
    try {
      return String.valueOf(exception.toString());
    } catch (Throwable e) {
      return exception.getClass().getName()
          + " (whose message threw "
          + e.getClass().getName()
          + ")";
    }
  }

  public static @Nullable Throwable causeOf(Throwable exception) {
    try {
      return exception.getCause();
    } catch (Throwable e) {
      return null;
    }
  }

  /** Logs, within the limit for that kind of line, a failure of some code with no service. */
  public static void logError(
      LogLimit limit, Object kind, Logger log, String text, Throwable exception) {
    String more = limit.admit(kind);
    if (more != null) {
      log(log, Level.ERROR, text + more, exception);
    }
  }

  /** Logs the text with an exception of the application's, which the logger will call. */
  public static void log(Logger log, Level level, String text, @Nullable Throwable exception) {
    try {
      log.atLevel(level).setCause(exception).log("{}", text);
    } catch (Throwable e) {
      log.atLevel(level).log("{}: {}", text, describe(exception == null ? e : exception));
    }
  }
}
