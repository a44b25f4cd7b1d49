package dev.orrery.internal.channel;

import dev.orrery.Reason;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.dispatch.Runner;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Tracer;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of a channel's readers, on its dispatcher. */
final class Reader<M> implements Job {
  private static final Logger LOG = LoggerFactory.getLogger("dev.orrery.Channel");

  private final LocalChannel<M> channel;
  private final Runner runner;
  private final Consumer<? super M> handler;
  private final UserCode userCode;
  private final LogLimit logLimit;
  private int handled;
  private Class<?> inHand;

  /** Guarded by the channel. */
  boolean dismissed;

  Reader(
      LocalChannel<M> channel,
      Runner runner,
      Consumer<? super M> handler,
      UserCode userCode,
      LogLimit logLimit) {
    this.channel = channel;
    this.runner = runner;
    this.handler = handler;
    this.userCode = userCode;
    this.logLimit = logLimit;
    inHand = channel.protocol();
  }

  void wake() {
    runner.schedule(this);
  }

  void release() {
    runner.release();
  }

  @Override
  public void run(Turn turn) {
    for (int budget = runner.budget(); budget > 0 && !turn.isSliceOver(); budget--) {
      Envelope envelope = channel.take(this);
      if (envelope == null) {
        return;
      }
      handled++;
      turn.addHandled(1);
      handle(Letter.of(envelope));
    }
    runner.requeue(this);
  }

  @SuppressWarnings("unchecked") // Handles and decoders give only an M.
  private void handle(Letter letter) {
    Object message;
    try {
      userCode.enter();
      message = letter.decode(channel.protocol());
    } catch (CodecException e) {
      channel.refuse(letter, Reason.UNDECODABLE, String.valueOf(e.getMessage()));
      return;
    }
    inHand = message.getClass();
    Tracer.Scope scope = channel.messaging().instruments().enterTrace(letter, channel, message);
    Throwable failure = userCode.run(() -> handler.accept((M) message));
    if (failure != null) {
      String text = "A " + label() + " failed on " + doing() + ", and goes on";
      Object kind = List.of(inHand, failure.getClass());
      UserCode.logError(logLimit, kind, LOG, text, failure);
      String detail = "its reader threw " + UserCode.describe(failure);
      channel.refuse(new Envelope(message), Reason.FAILED, detail);
      Caller caller = letter.caller();
      if (caller != null) {
        caller.abort(Failure.thrown(failure));
      }
    }
    if (scope != null) {
      scope.exit(failure);
    }
  }

  @Override
  public int progress() {
    return handled;
  }

  @Override
  public String doing() {
    return inHand.getName();
  }

  @Override
  public String label() {
    return "reader of " + channel.label();
  }
}
