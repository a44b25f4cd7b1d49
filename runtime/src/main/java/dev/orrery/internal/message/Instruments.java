package dev.orrery.internal.message;

import dev.orrery.DeadLetter;
import dev.orrery.internal.mailbox.Envelope;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The tracer and the observer of one node's messages, where it has them. For any thread. */
public final class Instruments {
  private volatile @Nullable Tracer tracer;
  private volatile @Nullable Observer observer;

  /** Says whether a tracer has taken the envelope, which it then delivers to the target. */
  boolean isTraced(Envelope envelope, Target<?> to) {
    Tracer active = tracer;
    if (active != null) {
      active.send(envelope, to, to.protocol(), to::deliver);
    }
    return active != null;
  }

  /** Tells one of the many destinations behind a topic or a broadcast. */
  public void forward(Object message, Object through, Class<?> protocol, Destination to) {
    Tracer active = tracer;
    if (active == null) {
      to.forward(new Envelope(message), protocol);
    } else {
      active.send(new Envelope(message), through, protocol, each -> to.forward(each, protocol));
    }
  }

  /** Continues the envelope's trace on this thread, if it has one and tracing is on. */
  public Tracer.@Nullable Scope enterTrace(Envelope envelope, Target<?> recipient, Object message) {
    Tracer active = tracer;
    if (active == null) {
      return null;
    }
    String trace = envelope instanceof Letter letter ? letter.trace() : null;
    return trace == null
        ? active.enterUntraced(recipient, message)
        : active.enter(trace, recipient, message);
  }

  /** Tells the tracer, if there is one, what has become of a letter that has a trace. */
  public void noteTrace(Letter letter, BiConsumer<Tracer, String> event) {
    Tracer active = tracer;
    String trace = letter.trace();
    if (active != null && trace != null) {
      event.accept(active, trace);
    }
  }

  /** Tells the tracer, if there is one, of a message that came from the journal. */
  public void noteFetched(Target<?> recipient, Object message) {
    Tracer active = tracer;
    if (active != null) {
      active.fetched(recipient, message);
    }
  }

  void reported(@Nullable String trace, DeadLetter letter) {
    Tracer active = tracer;
    if (active != null) {
      active.reported(trace, letter);
    }
  }

  /** There is none until the node opens an admin port. */
  public @Nullable Observer observer() {
    return observer;
  }

  public void observeWith(Observer newObserver) {
    observer = newObserver;
  }

  /** Has every later message carry its sender's trace. */
  public void traceWith(Tracer newTracer) {
    Tracer before = tracer;
    tracer = before == null ? newTracer : before.replacedBy(newTracer);
  }
}
