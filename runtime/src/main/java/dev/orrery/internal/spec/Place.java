package dev.orrery.internal.spec;

import dev.orrery.Dispatcher;
import io.vertx.core.Context;
import java.util.Locale;

/** The dispatchers that there are. */
public sealed interface Place extends Dispatcher {
  /** Those that need no argument. */
  enum Shared implements Place {
    WORKERS,
    SEQUENTIAL,
    REENTRANT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A platform thread by name. */
  record ChannelThread(String name) implements Place {
    public ChannelThread {
      if (name.isBlank()) {
        throw new IllegalArgumentException("A channel thread needs a name");
      }
    }

    @Override
    public String toString() {
      return "thread(" + name + ")";
    }
  }

  /** A Vert.x event loop. */
  record EventLoop(Context context) implements Place {
    public EventLoop {
      if (!context.isEventLoopContext()) {
        throw new IllegalArgumentException(
            "Dispatcher.eventLoop needs an event loop's context, not a "
                + context.threadingModel()
                + " context; a service that blocks belongs on Dispatcher.sequential()");
      }
    }

    @Override
    public String toString() {
      return "event-loop";
    }
  }
}
