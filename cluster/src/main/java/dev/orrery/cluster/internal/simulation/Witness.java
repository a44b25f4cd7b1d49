package dev.orrery.cluster.internal.simulation;

import dev.orrery.DeadLetter;
import dev.orrery.Reason;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Hint;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.message.Tracer;
import dev.orrery.internal.service.Cell;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows one process's messages for the trace and the checks. A message carries its number in the
 * ledger as its trace, ahead of whatever the application's own tracer adds.
 */
record Witness(
    SimMember member,
    Scheduler scheduler,
    Trace steps,
    Ledger ledger,
    Tenures tenures,
    @Nullable Tracer application)
    implements Tracer {
  private static final char END_OF_NUMBER = ' ';

  @Override
  public Tracer replacedBy(Tracer next) {
    return new Witness(member, scheduler, steps, ledger, tenures, next);
  }

  @Override
  public @Nullable String capture() {
    return application == null ? null : application.capture();
  }

  @Override
  public void send(
      Envelope envelope, Object through, Class<?> protocol, Consumer<Envelope> deliver) {
    Letter letter = Letter.of(envelope);
    Call<?> call = letter.caller() instanceof Call<?> own ? own : null;
    if (!scheduler.mayAct()) {
      fail(call, "only the test's thread and the services can use an open test cluster");
    } else if (!member.isAlive()) {
      member.machine().answerTest(() -> fail(call, member.howItEnded()));
    } else if (envelope.message() instanceof Hint) {
      // The journal has what it stands for, so it may be lost without a word.
      deliver.accept(envelope);
    } else {
      Turn turn = Turn.current();
      Object sender = turn != null ? turn.job() : scheduler.isInTask() ? null : Ledger.TEST;
      int number = ledger.sent(member, sender, through, letter.message(), call);
      String theirs = capture();
      deliver.accept(letter.traced("" + number + END_OF_NUMBER + (theirs == null ? "" : theirs)));
    }
  }

  private static void fail(@Nullable Call<?> call, String why) {
    if (call != null) {
      call.abort(new Failure(Reason.UNREACHABLE, false, why));
    }
  }

  @Override
  public void arrived(String trace) {
    ledger.arrived(number(trace), member);
  }

  @Override
  public void fetched(Target<?> recipient, Object message) {
    steps.step(member, recipient, "handles the durable message", message);
  }

  @Override
  public void stashed(String trace) {
    ledger.stashed(number(trace));
  }

  @Override
  public void reported(@Nullable String trace, DeadLetter letter) {
    if (scheduler.mayAct() && member.isAlive()) {
      steps.step(member, "has a dead letter:", letter);
      if (trace != null) {
        ledger.reported(number(trace), letter);
      }
    }
  }

  @Override
  public Scope enter(String trace, Target<?> recipient, Object message) {
    ledger.handled(number(trace), recipient);
    Scope own = enterUntraced(recipient, message);
    String theirs = trace.substring(trace.indexOf(END_OF_NUMBER) + 1);
    if (application == null || theirs.isEmpty()) {
      return own;
    }
    Scope span = application.enter(theirs, recipient, message);
    return failure -> {
      span.exit(failure);
      own.exit(failure);
    };
  }

  @Override
  public Scope enterUntraced(Target<?> recipient, Object message) {
    if (!Tracer.isRuntimes(message)) {
      steps.step(member, recipient, "handles", message);
    }
    if (recipient instanceof Cell<?> service) {
      tenures.handling(member, service);
    }
    return failure -> {
      if (failure != null) {
        steps.step(member, recipient, "throws", failure);
      }
      if (failure instanceof AssertionError) {
        scheduler.fail(failure);
      }
    };
  }

  private static int number(String trace) {
    return Integer.parseInt(trace, 0, trace.indexOf(END_OF_NUMBER), 10);
  }
}
