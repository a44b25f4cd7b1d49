package dev.orrery.lifecycle;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.StopCause;
import dev.orrery.Supervision;
import dev.orrery.lifecycle.Script.Act;
import dev.orrery.lifecycle.Script.Asked;
import dev.orrery.lifecycle.Script.Chore;
import dev.orrery.lifecycle.Script.Due;
import dev.orrery.lifecycle.Script.Ended;
import dev.orrery.lifecycle.Script.News;
import dev.orrery.lifecycle.Script.Ping;
import dev.orrery.lifecycle.Script.Told;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** An instance that does what its messages say, and checks the life cycle from the inside. */
final class Player implements Service<Script> {
  private enum State {
    MADE,
    STARTING,
    STARTED,
    STOPPED
  }

  /** An exception that throws when it is asked what it is. */
  private static final class Rude extends RuntimeException {
    @Override
    public String getMessage() {
      throw new IllegalStateException("no comment");
    }
  }

  private final Witness witness;
  private final String name;
  private final Mix mix;
  private final Dispatcher dispatcher;
  private final Handle<Script> parent;
  private final BooleanSupplier leased;
  private final int instance;
  private final RandomGenerator random;
  private final AtomicBoolean inside = new AtomicBoolean();
  private final List<Handle<Script>> children = new ArrayList<>();
  private final Set<Integer> openWatches = new HashSet<>();
  private volatile State state = State.MADE;
  private LongSupplier persist;
  private int spawned;
  private int watches;
  private boolean ticking;

  Player(Witness witness, String name, Mix mix, BooleanSupplier leased) {
    this(witness, name, mix, mix.dispatcher(), null, leased);
  }

  private Player(
      Witness witness,
      String name,
      Mix mix,
      Dispatcher dispatcher,
      Handle<Script> parent,
      BooleanSupplier leased) {
    this.witness = witness;
    this.name = name;
    this.mix = mix;
    this.dispatcher = dispatcher;
    this.parent = parent;
    this.leased = leased;
    instance = witness.nextInstance();
    random = new SplittableRandom(name.hashCode());
    require(leased.getAsBoolean(), "was made without a lease");
    witness.failIfSpoiled(name, "factory");
  }

  void recovered(long total, LongSupplier persistOne) {
    witness.recovered(name, total);
    persist = persistOne;
  }

  @Override
  public void onStart(ServiceContext<Script> context) throws Exception {
    require(state == State.MADE, "started twice");
    state = State.STARTING;
    witness.started(name, this);
    within(
        "onStart",
        () -> {
          if (mix.idleMillis() > 0) {
            context.whenIdle(ofMillis(mix.idleMillis()), new News());
          }
          for (int i = 0; parent == null && i < mix.children(); i++) {
            spawn(context);
          }
          if (mayWait() && random.nextInt(3) == 0) {
            pausing(() -> context.sleep(ofMillis(10)));
          }
          witness.failIfSpoiled(name, "onStart");
        });
    state = State.STARTED;
  }

  @Override
  public void receive(ServiceContext<Script> context, Script script) throws Exception {
    require(state == State.STARTED, "got " + script + " while " + state);
    within(
        script.toString(),
        () -> {
          switch (script) {
            case Told told -> handle(context, script, told);
            case Asked asked -> {
              if (handle(context, script, asked.told())) {
                asked.reply().complete(asked.told().key());
              }
            }
            case Chore chore -> {
              act(context, chore.act(), chore.delay());
              parent.tell(new News());
            }
            case Ping ping -> ping.reply().complete("pong");
            case Due due -> {
              require(due.instance() == instance, "got another instance's timer");
              require(context.clock().millis() >= due.notBeforeMillis(), "got a timer early");
              if (due.unstashes()) {
                context.unstash();
              }
            }
            case Ended ended ->
                require(
                    ended.instance() == instance && openWatches.remove(ended.watch()),
                    "got a termination twice, or another instance's");
            case News news -> {}
          }
        });
  }

  @Override
  public void onStop(ServiceContext<Script> context) {
    require(state == State.STARTING || state == State.STARTED, "was stopped while " + state);
    require(!inside.get(), "was stopped beside one of its tasks");
    StopCause cause = context.stopCause();
    require(
        context.failure().isPresent() == (cause == StopCause.RESTART || cause == StopCause.FAILURE),
        "has a failure that does not fit " + cause);
    state = State.STOPPED;
    witness.note(name + " stops: " + cause);
    witness.stopped(name);
    if (parent != null) {
      parent.tell(new News());
    }
    witness.failIfSpoiled(name, "onStop");
  }

  /** False if it went into the stash. */
  private boolean handle(ServiceContext<Script> context, Script script, Told told)
      throws Exception {
    if (witness.arrived(name, told) && told.act() == Act.STASH) {
      context.stash(script);
      context.after(ofMillis(told.delay()), due(context, told.delay(), true));
      return false;
    }
    witness.handled(told);
    act(context, told.act(), told.delay());
    return true;
  }

  private void act(ServiceContext<Script> context, Act act, int delay) throws Exception {
    Handle<Script> child = children.isEmpty() ? null : Mix.pick(random, children);
    switch (act) {
      case NOTHING, STASH -> {}
      case BECOME -> context.become(this);
      case SPAWN -> spawn(context);
      case AFTER -> context.after(ofMillis(delay), due(context, delay, false));
      case EVERY -> {
        if (!ticking) {
          ticking = true;
          context.every(ofMillis(50), due(context, 50, false));
        }
      }
      case WATCH -> {
        int watch = ++watches;
        openWatches.add(watch);
        context.watch(child == null ? context.self() : child, gone -> new Ended(instance, watch));
      }
      case PIPE ->
          context.pipe(
              (child == null ? context.self() : child).ask(Ping::new, ofSeconds(1)),
              (pong, error) -> new News());
      case PERSIST -> {
        if (persist != null) {
          witness.stored(name, persist.getAsLong());
        }
      }
      case INTERRUPT -> Thread.currentThread().interrupt();
      case THROW -> throw new IllegalStateException("as told");
      case THROW_RUDELY -> throw new Rude();
      case THROW_ERROR -> throw new StackOverflowError("as told");
      case STOP -> context.stop();
      case SPOIL_FACTORY -> witness.spoil(name, "factory");
      case SPOIL_START -> witness.spoil(name, "onStart");
      case SPOIL_STOP -> witness.spoil(name, "onStop");
      case DELEGATE, CHILD_THROWS, STOP_CHILD -> {
        if (child != null) {
          Act work = Mix.pick(random, List.of(Act.SLEEP, Act.EVERY, Act.FORK, Act.SPAWN));
          Act trouble = act == Act.CHILD_THROWS ? Act.THROW : Act.STOP;
          child.tell(new Chore(act == Act.DELEGATE ? work : trouble, delay));
        }
      }
      case FORK, FORK_THROWS, SLEEP, CALL -> {
        if (mayWait()) {
          actAndWait(context, act, delay, child);
        }
      }
    }
  }

  private void actAndWait(ServiceContext<Script> context, Act act, int delay, Handle<Script> child)
      throws Exception {
    Work nap = () -> pausing(() -> context.sleep(ofMillis(delay)));
    if (act == Act.SLEEP) {
      nap.run();
    } else if (act == Act.CALL) {
      if (child != null) {
        pausing(() -> child.call(Ping::new));
      }
    } else {
      var unused =
          context.fork(
              () -> {
                within("a fork", nap);
                if (act == Act.FORK_THROWS) {
                  throw new IllegalStateException("as told, in a fork");
                }
                return true;
              });
    }
  }

  private void spawn(ServiceContext<Script> context) {
    if (children.size() < 3 && name.chars().filter(c -> c == '.').count() < 2) {
      String childName = name + "." + ++spawned;
      Dispatcher where = Mix.anyDispatcher(random);
      Handle<Script> self = context.self();
      Spec<Script> spec =
          Spec.of(Script.class, () -> new Player(witness, childName, mix, where, self, leased));
      List<Supervision> rules =
          List.of(Supervision.restart(), Supervision.stop(), Supervision.escalate());
      children.add(context.spawn(spec.on(where).supervised(Mix.pick(random, rules))));
    }
  }

  private Due due(ServiceContext<Script> context, int delay, boolean unstashes) {
    return new Due(instance, context.clock().millis() + delay, unstashes);
  }

  private boolean mayWait() {
    return dispatcher == Dispatcher.sequential() || dispatcher == Dispatcher.reentrant();
  }

  private interface Work {
    void run() throws Exception;
  }

  /** Runs some of the service's own code, which needs the lease and the service to itself. */
  private void within(String what, Work work) throws Exception {
    witness.note(name + ": " + what);
    require(state != State.STOPPED, "ran " + what + " after onStop");
    require(leased.getAsBoolean(), "ran " + what + " without a lease");
    require(inside.compareAndSet(false, true), "ran " + what + " beside another task");
    try {
      work.run();
    } finally {
      inside.set(false);
    }
  }

  /** A wait that throws unwinds the task, and only that may happen without a lease. */
  private void pausing(Work wait) throws Exception {
    inside.set(false);
    try {
      wait.run();
      require(leased.getAsBoolean(), "woke without a lease");
    } finally {
      require(inside.compareAndSet(false, true), "woke beside another task");
      require(state != State.STOPPED, "woke after onStop");
    }
  }

  private void require(boolean holds, String otherwise) {
    witness.require(holds, name + " " + otherwise);
  }
}
