package dev.orrery.cluster.internal.launcher;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.slf4j.LoggerFactory;

/**
 * Handles POSIX signals. A shutdown hook cannot tell SIGHUP from SIGTERM, and runs alongside the
 * hooks that close pools and logs. The JDK's only other means is sun.misc.Signal, reached by
 * reflection because javac's warning about it cannot be suppressed.
 */
final class Signals {
  private Signals() {}

  /** Runs the action, on a new thread, each time the signal of that name (as "HUP") arrives. */
  static void on(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      Object proxy =
          MethodHandleProxies.asInterfaceInstance(
              handler, MethodHandles.dropArguments(run, 0, signal));
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
    } catch (ReflectiveOperationException e) {
      // Windows has no SIGHUP, and -Xrs allows no handlers.
      LoggerFactory.getLogger(Signals.class).debug("SIG{} cannot be handled here", name, e);
    }
  }
}
