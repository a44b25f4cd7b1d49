package dev.orrery.lifecycle;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.DeadLetter;
import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Spec;
import dev.orrery.cluster.internal.simulation.Scenario;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import dev.orrery.cluster.internal.simulation.Tapped;
import dev.orrery.internal.service.Lease;
import dev.orrery.lifecycle.Mix.Home;
import dev.orrery.lifecycle.Script.Act;
import dev.orrery.lifecycle.Script.Asked;
import dev.orrery.lifecycle.Script.Told;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Services with a random mix of features on a simulated cluster, where their callers are remote and
 * their leases real. Each process has a witness of its own; the cluster's ledger sees to order and
 * loss between them.
 */
public final class Players implements Scenario {
  private static final List<String> IDS = List.of("a", "b", "c");

  private final RandomGenerator random;
  private final boolean calm;
  private final List<Mix> mixes = new ArrayList<>();
  private final Map<SimMember, Witness> witnesses = new LinkedHashMap<>();
  private final Totals totals;
  private int numbers;

  /** If calm, no player fails or stops, the test makes no fault, and nothing at all may be lost. */
  public Players(long seed, boolean calm) {
    this.calm = calm;
    random = new SplittableRandom(seed);
    totals = new Totals(calm);
    for (int i = random.nextInt(3); i >= 0; i--) {
      mixes.add(Mix.any("type" + i, random));
    }
  }

  @Override
  public void started(SimMember member) {
    Witness witness = new Witness(totals);
    witnesses.put(member, witness);
    Map<String, Lease> leases = new HashMap<>();
    Tapped.leasesOf(
        member,
        (type, lease) -> {
          leases.put(type, lease);
          return lease;
        });
    for (Mix mix : mixes) {
      switch (mix.home()) {
        case PLAIN ->
            member.node().spawn(spec(member, mix, "" + member.index(), leases).named(mix.key()));
        case SINGLETON ->
            member.singleton(mix.key(), spec(member, mix, "only", leases), mix.hosting());
        case ENTITY ->
            member.entities(mix.key(), id -> spec(member, mix, id, leases), mix.hosting());
      }
    }
  }

  private Spec<Script> spec(SimMember member, Mix mix, String id, Map<String, Lease> leases) {
    return mix.spec(
        mix.isDurable() ? member.journal() : null,
        id,
        () -> {
          Lease lease = mix.home() == Home.PLAIN ? Lease.FOREVER : leases.get(mix.type());
          return new Player(
              witnesses.get(member),
              mix.type() + "/" + id,
              mix,
              () -> lease.state() == Lease.State.VALID);
        });
  }

  @Override
  public void step(SimMember member) {
    if (member.links().isLeaving() || random.nextInt(4) > 0) {
      return;
    }
    for (int burst = random.nextInt(3); burst >= 0; burst--) {
      Mix mix = Mix.pick(random, mixes);
      Handle<Script> target =
          mix.home() == Home.ENTITY
              ? member.node().entities(mix.key()).get(Mix.pick(random, IDS))
              : member.node().lookup(mix.key());
      Act act = Mix.pick(random, calm || random.nextInt(4) > 0 ? Act.CALM : Act.ALL);
      String sender = "run " + member.id().incarnation();
      int delay = Mix.pick(random, Mix.DELAYS);
      // A move waits 250 ms for a stash, and then reports it. A calm run stays within that.
      int within = calm && act == Act.STASH ? Math.min(delay, 200) : delay;
      Told told = new Told(sender, numbers++, act, within);
      switch (random.nextInt(3)) {
        case 0 -> target.tell(told);
        case 1 -> target.send(told);
        default -> target.<String>ask(reply -> new Asked(told, reply), timeout());
      }
    }
  }

  /** Some calls expire while they wait, which a service may skip. */
  private Duration timeout() {
    return calm || random.nextBoolean() ? ofSeconds(60) : ofMillis(1 + random.nextInt(100));
  }

  @Override
  public void check(Simulation simulation) {
    witnesses.values().forEach(witness -> witness.assertNothingBroken(mixes));
    for (Mix mix : mixes) {
      int most = mix.passivationMillis() > 0 ? 0 : mix.maxActive() > 0 ? mix.maxActive() : -1;
      if (most >= 0) {
        simulation.awaitUntil(
            mix + " to passivate",
            ofSeconds(1),
            () -> simulation.living().stream().allMatch(member -> awake(member, mix) <= most));
      }
    }
    if (calm) {
      assertThat(simulation.deadLetters())
          .filteredOn(letter -> letter.message().flatMap(Script::toldIn).isPresent())
          .map(DeadLetter::reason)
          .as("why messages were lost among %s", mixes)
          .isSubsetOf(Reason.MAILBOX_FULL);
    }
  }

  private long awake(SimMember member, Mix mix) {
    return witnesses.get(member).alive().stream()
        .filter(name -> name.matches(mix.type() + "/."))
        .count();
  }

  @Override
  public void closed() {
    witnesses.forEach(
        (member, witness) -> {
          if (!member.hasCrashed()) {
            witness.require(witness.alive().isEmpty(), witness.alive() + " never stopped");
            witness.assertNothingBroken(mixes);
          }
        });
  }
}
