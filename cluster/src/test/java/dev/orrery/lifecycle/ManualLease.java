package dev.orrery.lifecycle;

import dev.orrery.internal.entity.Hosted;
import dev.orrery.internal.entity.Running;
import dev.orrery.internal.service.Lease;
import java.util.function.BooleanSupplier;

/** Holds one type's only unit on a lone node, in place of a cluster. The test moves its lease. */
final class ManualLease {
  private static final class Term implements Lease {
    volatile State state = State.VALID;
    volatile boolean over;
    boolean draining;
    Running running;

    @Override
    public State state() {
      return state;
    }
  }

  private final Hosted hosted;
  private volatile Term term;

  ManualLease(Hosted hosted) {
    this.hosted = hosted;
  }

  /** Whether the present term's lease is valid, whenever that is asked. */
  BooleanSupplier ofThisTerm() {
    Term now = term;
    return () -> now.state == Lease.State.VALID;
  }

  /** Resumes the unit, or starts it anew once its last term is over. */
  void regain() {
    if (term == null || term.over) {
      Term next = new Term();
      term = next;
      next.running = hosted.start(0, next, () -> next.over = true);
    } else if (term.state == Lease.State.SUSPENDED) {
      term.state = Lease.State.VALID;
      term.running.resume();
    }
  }

  void lapse() {
    if (term.state == Lease.State.VALID) {
      term.state = Lease.State.SUSPENDED;
    }
  }

  /** The services may find out by themselves, before they are told. */
  void lose(Runnable meanwhile) {
    if (!term.over && term.state != Lease.State.LOST) {
      term.state = Lease.State.LOST;
      meanwhile.run();
      term.running.abort();
    }
  }

  void handOver() {
    if (term.state == Lease.State.VALID && !term.draining) {
      term.draining = true;
      term.running.withdraw();
      term.running.drain();
    }
  }
}
