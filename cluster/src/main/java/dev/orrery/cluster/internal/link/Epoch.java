package dev.orrery.cluster.internal.link;

import dev.orrery.cluster.internal.settings.LinkSettings;
import java.nio.ByteBuffer;

/**
 * The two streams of a link that is up.
 *
 * <p>Nothing is resent on a timer, because the bus would queue copies without limit for a slow
 * peer. Every frame says how far its sender has got; a receiver that finds itself behind reports a
 * gap in that round; the sender then starts a new round from the last acknowledgement. The next
 * report needs a frame of the new round to get through, so a connection holds at most two windows.
 */
final class Epoch {
  private static final int ACK_AFTER_BYTES = LinkSettings.MIN_WINDOW_BYTES / 2;
  private static final long PROBE_NANOS = 100_000_000;

  final Peer peer;
  private final long number;
  private final Local local;
  private final Outbox outbox;
  private final Counters counters;
  private final Window window;
  private final Records records = new Records();
  private final Records.Sink sink;
  private int round = 1;
  private int gapRound;
  private long taken;
  private long unansweredBytes;
  private long sentAtNanos;
  private boolean peerClosing;

  Epoch(long number, Peer peer, Local local, Outbox outbox, Counters counters) {
    this.number = number;
    this.peer = peer;
    this.local = local;
    this.outbox = outbox;
    this.counters = counters;
    this.window = new Window(peer, outbox, local.settings.windowBytes(), local.account, counters);
    this.sink = (subsystem, record) -> local.listeners.receive(peer, subsystem, record);
  }

  /** Sends what is waiting, as far as the window allows. It never waits for a frame to fill. */
  void flush() {
    while (!window.isFull()) {
      long sequence = window.nextSequence();
      byte[] frame = window.pack(local.scratch);
      if (frame == null) {
        outbox.rest();
        return;
      }
      send(Frame.DATA, local.closing ? Frame.WAITING : 0, sequence, frame);
    }
  }

  void receive(Frame frame, ByteBuffer body) throws BadFrameException {
    boolean wasFull = window.isFull();
    window.acknowledge(frame.ack());
    peerClosing |= frame.has(Frame.CLOSING);
    boolean answer = frame.has(Frame.WAITING);
    if (local.closing) {
      // Records stay unacknowledged, so their sender reports them.
    } else if (frame.sequence() > taken) {
      answer |= frame.round() > gapRound;
      gapRound = Math.max(gapRound, frame.round());
    } else if (frame.kind() == Frame.DATA && frame.sequence() == taken && body.hasRemaining()) {
      int bytes = body.limit();
      counters.messagesReceived.addAndGet(records.read(body, sink));
      // Only now: a listener may send while it reads, and that frame acknowledges what is taken.
      taken++;
      unansweredBytes += bytes;
    }
    if (frame.kind() == Frame.SIGNAL) {
      if (!body.hasRemaining()) {
        throw new BadFrameException("a signal names no subsystem");
      }
      local.listeners.signal(peer, body.get(), body);
    }
    if (frame.gapRound() == round) {
      round++;
      window.resend((copy, sequence) -> send(Frame.DATA, 0, sequence, copy));
    }
    if (wasFull) {
      flush();
    }
    if (answer || unansweredBytes >= ACK_AFTER_BYTES) {
      sendStatus(0);
    }
  }

  void tick() {
    long quietNanos = local.awakeNanos - sentAtNanos;
    if (!window.isEmpty() && quietNanos >= PROBE_NANOS) {
      sendStatus(Frame.WAITING);
    } else if (unansweredBytes > 0 || quietNanos >= local.heartbeatNanos) {
      sendStatus(0);
    }
  }

  /** Sends a frame with no records: an acknowledgement, a heartbeat and a probe in one. */
  void sendStatus(int flags) {
    send(Frame.DATA, flags, window.nextSequence(), new byte[Frame.HEADER_BYTES]);
  }

  void sendSignal(Subsystem subsystem, byte[] signal) {
    ByteBuffer frame = ByteBuffer.allocate(Frame.HEADER_BYTES + 1 + signal.length);
    frame.position(Frame.HEADER_BYTES).put((byte) subsystem.code).put(signal);
    send(Frame.SIGNAL, 0, window.nextSequence(), frame.array());
  }

  void sendGoodbye() {
    send(Frame.GOODBYE, 0, window.nextSequence(), new byte[Frame.HEADER_BYTES]);
  }

  /** Whether the peer has acknowledged all that it ever will. */
  boolean isSettled() {
    return peerClosing || (window.isEmpty() && outbox.isEmpty());
  }

  void end(String why) {
    window.abandon(!peerClosing, why);
  }

  private void send(int kind, int flags, long sequence, byte[] frame) {
    unansweredBytes = 0;
    sentAtNanos = local.awakeNanos;
    counters.bytesSent.addAndGet(frame.length);
    Frame header =
        new Frame(
            local.incarnation,
            peer.id().incarnation(),
            kind,
            flags | local.flags(),
            number,
            sequence,
            taken,
            round,
            gapRound);
    local.transport.send(peer.profile(), header.writeTo(frame));
  }
}
