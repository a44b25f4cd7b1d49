package dev.orrery.internal.message;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Activity;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.settings.NodeSettings;
import dev.orrery.internal.timer.Timers;
import java.time.Clock;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What all the handles of one node share. For any thread. */
public final class Post {
  private final NodeId node;
  private final NodeSettings settings;
  private final Timers timers;
  private final Clock clock;
  private final Activity activity;
  private final Executor callbacks;
  private final Budget budget;
  private final LogLimit logLimit;
  private final Health health;
  private final UserCode userCode = new UserCode();
  private final DeadLetters deadLetters;
  private final CallCounts callCounts = new CallCounts();
  private final AtomicInteger errands = new AtomicInteger();
  private volatile @Nullable Tracer tracer;
  private volatile @Nullable Observer observer;

  public Post(
      NodeId node,
      NodeSettings settings,
      Timers timers,
      Clock clock,
      Activity activity,
      Health health,
      Executor callbacks) {
    this.node = node;
    this.settings = settings;
    this.timers = timers;
    this.clock = clock;
    this.activity = activity;
    this.health = health;
    this.callbacks = callbacks;
    budget = new Budget(settings.bufferBytes());
    logLimit = new LogLimit(timers::now);
    deadLetters =
        new DeadLetters(
            node,
            settings,
            clock,
            timers,
            this::callback,
            userCode,
            budget.of(Budget.Use.DEAD_LETTERS),
            logLimit);
  }

  public NodeId node() {
    return node;
  }

  public NodeSettings settings() {
    return settings;
  }

  public Timers timers() {
    return timers;
  }

  public Clock clock() {
    return clock;
  }

  public Budget budget() {
    return budget;
  }

  public LogLimit logLimit() {
    return logLimit;
  }

  public UserCode userCode() {
    return userCode;
  }

  public Health health() {
    return health;
  }

  public DeadLetters deadLetters() {
    return deadLetters;
  }

  public CallCounts callCounts() {
    return callCounts;
  }

  public Activity activity() {
    return activity;
  }

  /** Runs something that may reach user code, away from the timer thread and the links. */
  public void callback(Runnable task) {
    activity.begin();
    callbacks.execute(
        () -> {
          try {
            userCode.enter();
            task.run();
          } catch (Throwable e) {
            // Stages keep what their dependents throw, so this is the runtime's own work, half
            // done.
            health.fail(UserCode.contained(e));
          } finally {
            activity.end();
          }
        });
  }

  /** As {@link #callback}, for work that carries messages, which a closing node waits for. */
  public void errand(Runnable task) {
    errands.incrementAndGet();
    callback(
        () -> {
          try {
            task.run();
          } finally {
            errands.decrementAndGet();
          }
        });
  }

  public boolean hasErrands() {
    return errands.get() > 0;
  }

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
    Tracer active = before == null ? newTracer : before.replacedBy(newTracer);
    tracer = active;
    deadLetters.tracer = active;
  }
}
