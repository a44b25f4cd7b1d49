package dev.orrery.lifecycle;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.DeadLetter;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.internal.simulation.Trial;
import dev.orrery.durable.Journal;
import dev.orrery.internal.entity.NodeHost;
import dev.orrery.lifecycle.Mix.Home;
import dev.orrery.lifecycle.Script.Act;
import dev.orrery.lifecycle.Script.Asked;
import dev.orrery.lifecycle.Script.Told;
import dev.orrery.testkit.TestNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Services with a random mix of features, under messages, failures, stops, moves and time, on one
 * node with real threads. The seed fixes the scenario, and the threads race within it.
 */
@Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
class LifeCycleOnThreadsTest {
  private static final Config CONFIG =
      ConfigFactory.parseString("orrery.testkit.patience = 60s").withFallback(ConfigFactory.load());

  @Test
  void anyMixOfFeaturesKeepsTheLifeCycleAndTheGuarantees(@TempDir Path folder) {
    try (Journal journal = Journal.open(folder.resolve("journal.db"))) {
      Trial.seeds(40, seed -> new Scenario(seed, journal).run());
    }
  }

  private static final class Scenario {
    private final RandomGenerator random;
    private final Journal journal;
    private final TestNode node = TestNode.start(CONFIG);
    private final Witness witness = new Witness(new Totals(true));
    private final List<Mix> mixes = new ArrayList<>();
    private final List<Handle<Script>> targets = new ArrayList<>();
    private final Map<String, ManualLease> leases = new ConcurrentSkipListMap<>();
    private final List<Told> sent = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<?>> stages = new CopyOnWriteArrayList<>();

    /** With no failure, stop or loss of a lease, nothing at all may be lost. */
    private final boolean calm;

    private final Handle<Runnable> courier;
    private int numbers;

    Scenario(long seed, Journal journal) {
      this.journal = journal;
      random = new SplittableRandom(seed);
      calm = random.nextInt(3) == 0;
      courier = node.spawn(Spec.of(Runnable.class, () -> Scenario::carry));
      ((NodeHost) node.host())
          .placeWith((hosted, hosting) -> leases.put(hosted.name(), new ManualLease(hosted)));
      for (int i = random.nextInt(3); i >= 0; i--) {
        host(Mix.any("type" + i + "of" + seed, random));
      }
      leases.values().forEach(ManualLease::regain);
    }

    /** Sends a message from a timer, so that it races with all else that is due then. */
    private record Later(int delay, Runnable sending) implements Runnable {
      @Override
      public void run() {}
    }

    private static void carry(ServiceContext<Runnable> context, Runnable job) {
      if (job instanceof Later later) {
        context.after(ofMillis(later.delay), later.sending);
      }
      job.run();
    }

    private void host(Mix mix) {
      mixes.add(mix);
      switch (mix.home()) {
        case PLAIN -> targets.add(node.spawn(spec(mix, "only")));
        case SINGLETON -> targets.add(node.singleton(mix.key(), spec(mix, "only"), mix.hosting()));
        case ENTITY -> {
          Entities<Script> entities = node.entities(mix.key(), id -> spec(mix, id), mix.hosting());
          List.of("a", "b", "c").forEach(id -> targets.add(entities.get(id)));
        }
      }
    }

    private Spec<Script> spec(Mix mix, String id) {
      return mix.spec(
          journal,
          id,
          () -> {
            BooleanSupplier leased =
                mix.home() == Home.PLAIN ? () -> true : leases.get(mix.type()).ofThisTerm();
            return new Player(witness, mix.type() + "/" + id, mix, leased);
          });
    }

    void run() {
      try (node) {
        for (int step = 0; step < 60; step++) {
          step();
        }
        if (calm || random.nextBoolean()) {
          comeToRest();
        }
      }
      check();
    }

    private void step() {
      int choice = random.nextInt(10);
      if (choice < 6) {
        IntStream.rangeClosed(0, random.nextInt(4)).forEach(i -> send());
      } else if (choice < 8) {
        advance();
      } else if (!leases.isEmpty()) {
        // Only while nothing runs, so that a player can tell exactly whether it may.
        node.awaitIdle();
        ManualLease lease = Mix.pick(random, List.copyOf(leases.values()));
        int change = random.nextInt(calm ? 4 : 6);
        witness.note(
            "lease: " + List.of("back", "back", "back", "lapses", "lost", "moves").get(change));
        switch (change) {
          case 3 -> lease.lapse();
          case 4 -> lease.lose(random.nextBoolean() ? this::advance : () -> {});
          case 5 -> lease.handOver();
          default -> lease.regain();
        }
      }
    }

    private void advance() {
      int millis = Mix.pick(random, Mix.DELAYS);
      witness.note(millis + " ms pass");
      node.advance(ofMillis(millis));
    }

    private void send() {
      Handle<Script> target = Mix.pick(random, targets);
      Act act = Mix.pick(random, calm || random.nextBoolean() ? Act.CALM : Act.ALL);
      boolean later = random.nextInt(4) == 0;
      String sender = later ? "timer" + numbers : "test";
      Told told = new Told(sender, numbers++, act, Mix.pick(random, Mix.DELAYS));
      int way = random.nextInt(3);
      Runnable sending =
          () -> {
            sent.add(told);
            witness.note("to " + target + ": " + told);
            switch (way) {
              case 0 -> target.tell(told);
              case 1 -> stages.add(target.send(told).toCompletableFuture());
              default ->
                  stages.add(
                      target
                          .<String>ask(reply -> new Asked(told, reply), ofSeconds(60))
                          .toCompletableFuture());
            }
          };
      if (later) {
        courier.tell(new Later(Mix.pick(random, Mix.DELAYS), sending));
      } else {
        sending.run();
      }
    }

    /** Gives back the leases and lets time pass; then what passivates has stopped, and stays so. */
    private void comeToRest() {
      for (int second = 0; second < 12; second++) {
        node.awaitIdle();
        leases.values().forEach(ManualLease::regain);
        node.advance(ofSeconds(1));
      }
      List<String> before = witness.alive();
      int instances = witness.instances();
      node.advance(ofSeconds(1));
      witness.require(
          !calm || witness.instances() == instances, "something starts again and again");
      for (Mix mix : mixes) {
        List<String> awake =
            before.stream().filter(name -> name.matches(mix.type() + "/.")).toList();
        witness.require(
            mix.passivationMillis() == 0 || awake.isEmpty(), awake + " never passivate");
        witness.require(
            mix.maxActive() == 0 || awake.size() <= mix.maxActive(), awake + " are too many");
      }
    }

    private void check() {
      Map<Told, DeadLetter> reported = new HashMap<>();
      for (DeadLetter letter : node.deadLetters()) {
        letter
            .message()
            .flatMap(Script::toldIn)
            .ifPresent(
                told ->
                    witness.require(
                        reported.put(told, letter) == null, told + " was reported twice"));
      }
      for (Told told : sent) {
        DeadLetter letter = reported.get(told);
        boolean handled = witness.wasHandled(told);
        witness.require(handled || letter != null, told + " vanished");
        witness.require(!handled || letter == null, told + " was handled, and is " + letter);
        witness.require(
            !calm || letter == null || letter.reason() == Reason.MAILBOX_FULL,
            told + " was lost for no cause: " + letter);
      }
      witness.require(witness.alive().isEmpty(), witness.alive() + " never stopped");
      witness.require(stages.stream().allMatch(CompletableFuture::isDone), "a call never ended");
      witness.assertNothingBroken(mixes);
    }
  }
}
