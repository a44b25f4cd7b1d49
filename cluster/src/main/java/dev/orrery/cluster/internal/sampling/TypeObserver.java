package dev.orrery.cluster.internal.sampling;

import dev.orrery.cluster.internal.history.Event;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.internal.message.Observer;
import dev.orrery.internal.message.Target;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Books what the runtime tells under each service's type, and in the history. For any thread. */
final class TypeObserver implements Observer {
  private static final int CALLS_TIMED_PER_ROUND = 64;

  /** The class of a message from another node, until it has been decoded. */
  private static final String BYTES = byte[].class.getName();

  private final Types types;
  private final EventLog events;

  /** One call in this many is timed, and stands for the rest. A power of two. */
  private volatile int callsPerSample = 1;

  TypeObserver(Types types, EventLog events) {
    this.types = types;
    this.events = events;
  }

  /** Takes the number of calls in the last round: if they are few, all are timed. */
  void adjustTo(long calls) {
    callsPerSample = Integer.highestOneBit(Math.clamp(calls / CALLS_TIMED_PER_ROUND, 1, 1 << 20));
  }

  @Override
  public void running(Target<?> service, String message, int millis) {
    ServiceType type = types.of(service);
    type.busyMillis.add(millis);
    types.of(type, message.equals(BYTES) ? "decoding" : message).busyMillis().add(millis);
  }

  @Override
  public void stuck(Target<?> service, String message) {
    events.add(Event.Kind.STUCK, service.label(), "it was stuck on " + message);
  }

  @Override
  public void failed(Target<?> service, String message, String account, boolean restarts) {
    ServiceType type = types.of(service);
    type.failures.increment();
    types.of(type, message).failures().increment();
    if (restarts) {
      type.restarts.increment();
    }
    events.add(
        restarts ? Event.Kind.RESTARTED : Event.Kind.FAILED, service.label(), "it " + account);
  }

  @Override
  public void credit(Target<?> service, int messages) {
    if (messages != 0) {
      types.of(service).credit(messages);
    }
  }

  @Override
  public @Nullable Runnable calling(Target<?> callee) {
    int weight = callsPerSample;
    if ((ThreadLocalRandom.current().nextInt() & (weight - 1)) != 0) {
      return null;
    }
    Histogram calls = types.of(callee).calls;
    long start = System.nanoTime();
    return () -> calls.add(System.nanoTime() - start, weight);
  }
}
