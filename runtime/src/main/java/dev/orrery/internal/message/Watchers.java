package dev.orrery.internal.message;

import dev.orrery.Reason;
import dev.orrery.Registration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Those who wait for one thing on this node to stop. For any thread. */
public final class Watchers {
  /** Null once it has stopped. */
  private @Nullable Map<Object, Consumer<Reason>> watchers = new LinkedHashMap<>(2);

  /** Tells the watcher of something that is long gone. */
  public static Registration alreadyStopped(Consumer<Reason> watcher) {
    watcher.accept(Reason.STOPPED);
    return () -> {};
  }

  public Registration add(Consumer<Reason> watcher) {
    Object token = new Object();
    synchronized (this) {
      if (watchers != null) {
        watchers.put(token, watcher);
        return () -> remove(token);
      }
    }
    return alreadyStopped(watcher);
  }

  /** Tells each watcher, in the order they came. */
  public void stopped() {
    Map<Object, Consumer<Reason>> told;
    synchronized (this) {
      told = watchers;
      watchers = null;
    }
    if (told != null) {
      told.values().forEach(watcher -> watcher.accept(Reason.STOPPED));
    }
  }

  private synchronized void remove(Object token) {
    if (watchers != null) {
      watchers.remove(token);
    }
  }
}
