package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import dev.orrery.internal.entity.Hosted;
import dev.orrery.internal.entity.Running;
import dev.orrery.internal.service.Lease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Watches every lease from outside all nodes, and fails the run when an invariant of placement does
 * not hold. It looks whenever a lease is won or resumes and whenever the charter is written, which
 * are the only moments at which one can break.
 */
final class LeaseWatch {
  /** In case a lease becomes valid without a word. */
  private static final Duration LOOK = Duration.ofMillis(250);

  /** One win of a lease. */
  record Term(String name, int shard, int shards, SimMember holder, Lease lease) {
    String unit() {
      return name + "/" + shard;
    }

    boolean isValid() {
      return lease.state() == Lease.State.VALID;
    }

    @Override
    public String toString() {
      return "%s on %s under ballot %x".formatted(unit(), holder, lease.ballot());
    }
  }

  final List<Term> terms = new ArrayList<>();
  final List<Charter> charters = new ArrayList<>();
  int resumptions;

  private final Simulation simulation;
  private final List<Term> notLost = new ArrayList<>();
  private final Map<String, Term> latest = new LinkedHashMap<>();
  private final Map<Long, Charter> byEpoch = new HashMap<>();
  private Charter charter;

  /** Nothing that was granted before this epoch may be valid. */
  private long founded;

  LeaseWatch(Simulation simulation) {
    this.simulation = simulation;
    this.charter = simulation.arbiter().charter();
    byEpoch.put(charter.epoch(), charter);
    simulation.arbiter().onWrite((member, next) -> written(next));
    lookOften();
  }

  /** The living node that has a valid lease on each unit. */
  Map<String, SimMember> holders() {
    Map<String, SimMember> holders = new HashMap<>();
    latest.values().stream()
        .filter(term -> term.holder().isAlive() && term.isValid())
        .forEach(term -> holders.put(term.unit(), term.holder()));
    return holders;
  }

  Hosted watching(SimMember member, Hosted hosted) {
    return new Hosted() {
      @Override
      public String name() {
        return hosted.name();
      }

      @Override
      public int shards() {
        return hosted.shards();
      }

      @Override
      public Running start(int shard, Lease lease, Runnable stopped) {
        won(new Term(name(), shard, shards(), member, lease));
        return new Watched(hosted.start(shard, lease, stopped));
      }
    };
  }

  private void won(Term term) {
    for (Term other : notLost) {
      if (other.name.equals(term.name)
          && (other.shard == term.shard || other.shards != term.shards)
          && other.isValid()) {
        simulation.broken("two holders of a lease: " + other + " and " + term);
      }
    }
    Term before = latest.put(term.unit(), term);
    if (before != null
        && term.lease.ballot() != 0
        && term.lease.ballot() <= before.lease.ballot()) {
      simulation.broken("a ballot did not rise: " + before + ", then " + term);
    }
    terms.add(term);
    notLost.add(term);
    check(term);
  }

  private void written(Charter next) {
    if (next.epoch() != charter.epoch() && !next.isJoint() && !endsChange(next)) {
      founded = next.epoch();
    }
    charter = next;
    charters.add(next);
    byEpoch.put(next.epoch(), next);
    look();
  }

  private boolean endsChange(Charter next) {
    return charter.isJoint()
        && (next.voters().equals(charter.next()) || next.voters().equals(charter.voters()));
  }

  private void lookOften() {
    look();
    simulation.time().after(LOOK, this::lookOften);
  }

  private void look() {
    notLost.removeIf(term -> term.lease.state() == Lease.State.LOST);
    notLost.forEach(this::check);
  }

  private void check(Term term) {
    if (!term.isValid()) {
      return;
    }
    if (!term.equals(latest.get(term.unit()))) {
      simulation.broken(term + " resumed after its successor " + latest.get(term.unit()));
    }
    Charter granting = byEpoch.get(Ballots.epochOf(term.lease.ballot()));
    if (term.lease.ballot() != 0
        && (granting.epoch() < founded
            || !List.of(granting.voters(), granting.next()).contains(charter.voters()))) {
      simulation.broken(term + " outlives its voters; the charter is " + charter);
    }
  }

  private final class Watched implements Running {
    private final Running running;

    Watched(Running running) {
      this.running = running;
    }

    @Override
    public void resume() {
      resumptions++;
      look();
      running.resume();
    }

    @Override
    public void withdrawFromPeers() {
      running.withdrawFromPeers();
    }

    @Override
    public void withdraw() {
      running.withdraw();
    }

    @Override
    public void drain() {
      running.drain();
    }

    @Override
    public boolean reopenIfStalled() {
      return running.reopenIfStalled();
    }

    @Override
    public void abort() {
      running.abort();
    }

    @Override
    public int instances() {
      return running.instances();
    }
  }
}
