package dev.orrery.lifecycle;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.orrery.Dispatcher;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Spec;
import dev.orrery.Supervision;
import dev.orrery.TakeOver;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** The features of one type of service, as a seed picks them. Zero stands for "not set". */
record Mix(
    String type,
    Home home,
    Dispatcher dispatcher,
    int capacity,
    Supervision supervision,
    int passivationMillis,
    int maxActive,
    int snapshotEvery,
    int idleMillis,
    int children,
    boolean skipsExpiredCalls,
    TakeOver takeOver) {

  /** Delays share these, so that timers, passivation and messages often fall due together. */
  static final List<Integer> DELAYS = List.of(0, 10, 50, 50, 100, 400);

  enum Home {
    PLAIN,
    SINGLETON,
    ENTITY
  }

  record Added(int amount) {}

  record Sum(long total) {}

  static Mix any(String type, RandomGenerator random) {
    Home home = pick(random, List.of(Home.PLAIN, Home.SINGLETON, Home.ENTITY, Home.ENTITY));
    boolean durable = random.nextInt(4) == 0;
    Supervision quick = Supervision.restart().backoff(Duration.ZERO, ofMillis(50));
    return new Mix(
        type,
        home,
        durable ? Dispatcher.sequential() : anyDispatcher(random),
        pick(random, List.of(0, 0, 2, 8)),
        pick(
            random,
            List.of(
                Supervision.restart(),
                quick,
                quick.limit(2, ofSeconds(1)),
                quick.on(Error.class, Supervision.stop()),
                Supervision.resume(),
                Supervision.stop())),
        home == Home.ENTITY ? pick(random, List.of(0, 50, 50, 400)) : 0,
        home == Home.ENTITY ? pick(random, List.of(0, 0, 1, 2)) : 0,
        durable ? 1 + random.nextInt(4) : 0,
        pick(random, List.of(0, 0, 50, 100)),
        pick(random, List.of(0, 0, 1, 2)),
        random.nextInt(4) == 0,
        pick(random, List.of(TakeOver.values())));
  }

  static Dispatcher anyDispatcher(RandomGenerator random) {
    return pick(
        random,
        List.of(
            Dispatcher.workers(),
            Dispatcher.workers(),
            Dispatcher.sequential(),
            Dispatcher.sequential(),
            Dispatcher.reentrant(),
            Dispatcher.thread("mixed")));
  }

  static <T> T pick(RandomGenerator random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Key<Script> key() {
    return Key.of(type, Script.class);
  }

  boolean isDurable() {
    return snapshotEvery > 0;
  }

  Hosting hosting() {
    Hosting hosting = Hosting.anywhere().shards(1).takeOver(takeOver);
    hosting = passivationMillis == 0 ? hosting : hosting.passivation(ofMillis(passivationMillis));
    return maxActive == 0 ? hosting : hosting.maxActive(maxActive);
  }

  Spec<Script> spec(Journal journal, String id, Supplier<Player> players) {
    Spec<Script> spec =
        isDurable()
            ? journal.spec(
                DurableType.of(key(), Added.class, Sum.class)
                    .snapshotEvery(snapshotEvery)
                    .supervised(supervision),
                id,
                () -> durable(players.get()))
            : Spec.of(Script.class, players).on(dispatcher).supervised(supervision);
    spec = capacity == 0 ? spec : spec.mailbox(capacity);
    return skipsExpiredCalls ? spec.skipExpiredCalls() : spec;
  }

  private static DurableService<Script, Added, Sum> durable(Player player) {
    return new DurableService<>() {
      @Override
      public Sum initial() {
        return new Sum(0);
      }

      @Override
      public Sum apply(Sum sum, Added added) {
        return new Sum(sum.total + added.amount);
      }

      @Override
      public void onStart(DurableContext<Script, Added, Sum> context) throws Exception {
        player.recovered(context.state().total(), () -> context.persist(new Added(1)).total());
        player.onStart(context);
      }

      @Override
      public void receive(DurableContext<Script, Added, Sum> context, Script script)
          throws Exception {
        player.receive(context, script);
      }

      @Override
      public void onStop(DurableContext<Script, Added, Sum> context) {
        player.onStop(context);
      }
    };
  }
}
