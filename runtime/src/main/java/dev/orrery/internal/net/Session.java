package dev.orrery.internal.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.Supervision;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.limit.Shares;
import dev.orrery.internal.limit.Shares.Share;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.net.Socket.Fault;
import dev.orrery.internal.service.Cell;
import io.netty.channel.Channel;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life of one connection. The end of input stops the user's service after its last frame; that
 * stops the writer after its last frame; that closes the socket. A socket that closes first stops
 * the writer at once, so that what it still holds becomes dead letters. The public methods are for
 * any thread.
 */
public final class Session<F> {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private final Plan<F, ?> plan;
  private final Socket socket;
  private final Channel channel;
  private final Peer peer;
  private final boolean accepted;
  private final Share share;
  private final PartialFrame partial;
  private final Inflow inflow;
  private final Outflow outflow;
  private final CompletableFuture<Handle<?>> spawned = new CompletableFuture<>();
  private volatile @Nullable Handle<F> out;
  private volatile @Nullable IOException failure;

  private long heardNanos = System.nanoTime();
  private long beganNanos;
  private boolean inFrame;
  private long closingNanos;
  private boolean closing;

  /**
   * Only a peer that was accepted must read in order to be read: if both ends of a connection held
   * to that, they could wait for each other.
   */
  Session(Plan<F, ?> plan, Socket socket, boolean accepted) {
    this.accepted = accepted;
    this.plan = plan;
    this.socket = socket;
    channel = socket.channel();
    peer = socket.peer();
    Shares shares = plan.shares();
    share = shares.open(this::evict);
    outflow = new Outflow(socket, plan.limits(), share, () -> onLoop(this::readOn));
    partial = new PartialFrame(channel, shares.open(this::evict), this::readOn);
    inflow =
        new Inflow(
            channel,
            this::onLoop,
            plan.limits(),
            share,
            () -> partial.isWaiting() || outflow.isPeerAhead());
  }

  /** Gives the user's service, in the writer's turn. */
  CompletableFuture<Handle<?>> start() {
    var unused = spawned.handle((service, failed) -> closeShareAfter(service));
    try {
      socket.start(new Events());
      long period = plan.limits().checkNanos();
      Future<?> checks =
          channel.eventLoop().scheduleWithFixedDelay(this::check, period, period, NANOSECONDS);
      channel.closeFuture().addListener(closed -> checks.cancel(false));
      out =
          plan.node()
              .spawn(
                  Spec.of(plan.setup().payload().type(), Writer::new)
                      .on(Dispatcher.sequential())
                      .mailbox(plan.limits().unsentFrames())
                      .supervised(Supervision.resume()));
    } catch (IllegalStateException socketOrNodeClosed) {
      Socket.abort(channel);
      spawned.completeExceptionally(socketOrNodeClosed);
    }
    return spawned;
  }

  /** The share outlives the socket while the service has frames to take, and the other way. */
  private boolean closeShareAfter(@Nullable Handle<?> service) {
    Runnable afterSocket = () -> channel.closeFuture().addListener(closed -> share.close());
    if (service == null) {
      afterSocket.run();
    } else {
      var unused = Target.of(service).watch(ended -> onLoop(afterSocket));
    }
    return true;
  }

  public Handle<F> out() {
    return requireNonNull(out);
  }

  public Peer peer() {
    return peer;
  }

  public @Nullable IOException failure() {
    return failure;
  }

  public void stopReading() {
    onLoop(inflow::end);
  }

  @Override
  public String toString() {
    return "The connection with " + Peer.text(peer.address());
  }

  private void onLoop(Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException vertxClosed) {
      LOG.debug("{} ended with its Vert.x", this);
    }
  }

  private void check() {
    Limits limits = plan.limits();
    long now = System.nanoTime();
    if (inflow.isPaused()) { // The peer is not to blame for this time.
      heardNanos = now;
      beganNanos = now;
    }
    if (!outflow.isEmpty()) {
      cutAfter(
          outflow.quietNanos(), limits.writeTimeout(), Fault.BROKEN, "it took no frame", "write");
    } else if (!limits.idleTimeout().isZero()) {
      long idleNanos = Math.min(now - heardNanos, outflow.quietNanos());
      cutAfter(idleNanos, limits.idleTimeout(), Fault.IDLE, "no frame passed", "idle");
    }
    if (closing) { // What the socket adds when it closes can be left unread too.
      long nanos = Math.min(now - closingNanos, outflow.quietNanos());
      cutAfter(nanos, limits.writeTimeout(), Fault.BROKEN, "it did not take the close", "write");
    } else if (inFrame) {
      cutAfter(
          now - beganNanos,
          limits.frameTimeout(),
          Fault.SLOW,
          "it did not finish a frame",
          "frame");
    }
  }

  private void cutAfter(long nanos, Duration limit, Fault fault, String what, String setting) {
    if (nanos > limit.toNanos()) {
      cut(
          fault,
          "%s within orrery.net.%s-timeout (%d ms)".formatted(what, setting, limit.toMillis()));
    }
  }

  private void readOn() {
    inflow.feed();
  }

  /** For any thread. The bytes count as free already, so they cannot wait for a busy loop. */
  private void evict() {
    onLoop(this::cutAsEvicted);
    inflow.evict();
    var unused = spawned.thenRun(() -> ((Cell<F>) out()).stop());
  }

  private void cutAsEvicted() {
    cut(
        Fault.BROKEN,
        "it was the furthest behind when the gates had used their part of " + Budget.SETTING);
    inflow.discard();
    inflow.evict();
    share.close();
  }

  private void cut(Fault fault, String why) {
    noteFailure(fault, why);
    inflow.end();
    socket.cut(fault);
    stopWriter();
  }

  private void noteFailure(Fault fault, String why) {
    if (failure == null) {
      failure = new IOException(this + " ended: " + why);
      String leftOut = plan.logLimit().admit(fault);
      if (leftOut != null) {
        LOG.info("{} ended: {}{}", this, why, leftOut);
      }
    }
  }

  private void stopWriter() {
    if (out != null && !closing) {
      // Not before it has spawned the user's service, which still gets what was read.
      var unused = spawned.thenRun(() -> plan.node().stop(out()));
    }
  }

  private void closeSocket() {
    closing = true;
    closingNanos = System.nanoTime();
    inflow.discard();
    socket.close();
  }

  private final class Events implements Socket.Events {
    @Override
    public void began() {
      if (!inFrame) {
        inFrame = true;
        beganNanos = System.nanoTime();
      }
    }

    @Override
    public void heard() {
      inFrame = false;
      heardNanos = System.nanoTime();
    }

    @Override
    public void frame(byte[] bytes) {
      heard();
      partial.set(0); // The socket tells what follows this frame once it has cut up the whole read.
      if (accepted) {
        outflow.received(bytes.length + Inflow.FRAME_OVERHEAD);
      }
      inflow.add(bytes);
    }

    @Override
    public void buffered(long bytes) {
      partial.set(bytes);
    }

    @Override
    public void inputEnded(boolean inTheMiddle) {
      inFrame = false;
      if (inTheMiddle) { // It still gets the answers to its whole frames.
        noteFailure(Fault.MALFORMED, "it ended in the middle of a frame");
      }
      inflow.end();
    }

    @Override
    public void failed(Fault fault, String why) {
      cut(fault, why);
    }

    @Override
    public void closed() {
      inflow.end();
      stopWriter();
    }
  }

  /** The service behind {@link #out}. While it waits for the socket, its mailbox fills. */
  private final class Writer implements Service<F> {
    private @Nullable Backlog backlog;

    @Override
    public void onStart(ServiceContext<F> context) {
      out = context.self();
      Cell<F> self = (Cell<F>) context.self();
      backlog = new Backlog(self, share, plan.limits());
      self.takeThrough(backlog);
      try {
        Handle<?> service = spawn(plan);
        context.watch(service, ended -> Inflow.stop(context));
        spawned.complete(service);
      } catch (RuntimeException | Error e) {
        spawned.completeExceptionally(e);
        context.stop();
      }
    }

    private <M> Handle<M> spawn(Plan<F, M> typed) {
      Payload<F> payload = typed.setup().payload();
      Spec<M> spec = typed.service().apply(Session.this);
      return typed.node().spawn(inflow.feeding(spec, payload.read().andThen(typed.toMessage())));
    }

    @Override
    public void receive(ServiceContext<F> context, F frame) {
      CompletableFuture<Void> room = outflow.write(plan.setup().payload().write().apply(frame));
      if (room != null) {
        try {
          context.await(room);
        } catch (CallException stopped) {
          context.log().debug("{} closed with bytes unsent", Session.this);
        }
      }
    }

    @Override
    public void onStop(ServiceContext<F> context) {
      requireNonNull(backlog).close();
      onLoop(Session.this::closeSocket);
    }
  }
}
