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

  /** The envelope for a tell from this thread. */
  public Envelope envelope(Object message) {
    String trace = captureTrace();
    return trace == null ? new Envelope(message) : new Letter(message).traced(trace);
  }

  /** Continues the letter's trace on this thread, if it has one and tracing is on. */
  public Tracer.@Nullable Scope enterTrace(Letter letter, Target<?> recipient, Object message) {
    String trace = letter.trace();
    Tracer active = tracer;
    return trace == null || active == null ? null : active.enter(trace, recipient, message);
  }

  /** Has every later message carry its sender's trace. */
  public void traceWith(Tracer newTracer) {
    tracer = newTracer;
  }

  @Nullable String captureTrace() {
    Tracer active = tracer;
    return active == null ? null : active.capture();
  }
}
