package dev.orrery.cluster.internal.link;

import dev.orrery.Reason;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.network.Capability;
import dev.orrery.internal.network.Parcel;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The sending half of an epoch: packs parcels into frames, and keeps both until acknowledged. */
final class Window {
  /** A frame, and how many parcels end in it. */
  private static final class Sent {
    final byte[] frame;
    final int parcels;

    Sent(byte[] frame, int parcels) {
      this.frame = frame;
      this.parcels = parcels;
    }
  }

  private static final int MAX_PIECE_BYTES =
      Frame.MAX_BYTES - Frame.HEADER_BYTES - Records.HEADER_BYTES;

  private final ArrayDeque<Sent> frames = new ArrayDeque<>();
  private final ArrayDeque<Parcel> parcels = new ArrayDeque<>();
  private final Peer peer;
  private final Outbox outbox;
  private final long limitBytes;
  private final Budget.Account account;
  private final Counters counters;
  private long acknowledged;
  private long bytes;

  /** Taken from the outbox, and not yet wholly in a frame. */
  private @Nullable Parcel held;

  /** What is left of the held parcel, if it goes in pieces. */
  private @Nullable ByteBuffer uncut;

  Window(Peer peer, Outbox outbox, long limitBytes, Budget.Account account, Counters counters) {
    this.peer = peer;
    this.outbox = outbox;
    this.limitBytes = limitBytes;
    this.account = account;
    this.counters = counters;
  }

  long nextSequence() {
    return acknowledged + frames.size();
  }

  boolean isFull() {
    return bytes >= limitBytes;
  }

  boolean isEmpty() {
    return frames.isEmpty() && held == null;
  }

  /** Packs what is waiting into the next frame, with its header blank; null if nothing waits. */
  byte @Nullable [] pack(ByteBuffer scratch) {
    scratch.clear().position(Frame.HEADER_BYTES);
    int count = fill(scratch);
    if (scratch.position() == Frame.HEADER_BYTES) {
      return null;
    }
    int start = scratch.arrayOffset();
    byte[] frame = Arrays.copyOfRange(scratch.array(), start, start + scratch.position());
    frames.add(new Sent(frame, count));
    counters.messagesSent.addAndGet(count);
    resize(bytes + frame.length);
    return frame;
  }

  /** Lets go of the frames below that number. */
  void acknowledge(long ack) throws BadFrameException {
    if (ack > nextSequence()) {
      throw new BadFrameException("it acknowledges " + ack + " frames of " + nextSequence());
    }
    for (; acknowledged < ack; acknowledged++) {
      Sent sent = frames.remove();
      resize(bytes - sent.frame.length);
      for (int i = 0; i < sent.parcels; i++) {
        parcels.remove();
      }
    }
  }

  /** Gives a copy of each unacknowledged frame, since the transport may still hold the first. */
  void resend(ObjLongConsumer<byte[]> frameAndSequence) {
    long sequence = acknowledged;
    for (Sent sent : frames) {
      counters.resends.incrementAndGet();
      frameAndSequence.accept(sent.frame.clone(), sequence++);
    }
  }

  /** Reports every parcel that is not acknowledged. The window is of no use afterwards. */
  void abandon(boolean mayHaveArrived, String why) {
    resize(0);
    parcels.forEach(parcel -> parcel.lost(Reason.UNREACHABLE, mayHaveArrived, why));
    if (held != null) {
      outbox.release(held.size() + Outbox.PARCEL_OVERHEAD_BYTES);
      held.lost(Reason.UNREACHABLE, false, why);
    }
  }

  /**
   * Returns how many parcels end in the frame. Whatever throws, each is left for {@link #abandon}.
   */
  private int fill(ByteBuffer frame) {
    int count = 0;
    long released = 0;
    try {
      for (held = held != null ? held : outbox.poll(); held != null; held = outbox.poll()) {
        Parcel parcel = held;
        int size = parcel.size();
        Note note = parcel instanceof Note own ? own : null;
        Capability needed = parcel.needs();
        if (needed != null && !peer.has(needed)) {
          parcel.lost(Reason.UNENCODABLE, false, needed.lackedBy(peer.id()));
        } else if (note == null || note.peer == peer) {
          if (!append(
              parcel, size, note == null ? Subsystem.PARCELS : note.subsystem.code, frame)) {
            break;
          }
          parcels.add(parcel);
          count++;
        }
        released += size + Outbox.PARCEL_OVERHEAD_BYTES;
      }
    } finally {
      if (released > 0) {
        outbox.release(released);
      }
    }
    return count;
  }

  /** Returns whether the parcel's last byte is now in the frame. */
  private boolean append(Parcel parcel, int size, int subsystem, ByteBuffer out) {
    if (size + Records.HEADER_BYTES <= out.remaining()) {
      parcel.writeTo(out.putInt(Records.header(subsystem, size, false)));
      return true;
    }
    if (out.position() > Frame.HEADER_BYTES) {
      return false;
    }
    ByteBuffer rest = uncut;
    if (rest == null) {
      rest = ByteBuffer.allocate(size);
      parcel.writeTo(rest);
      rest.flip();
    }
    int length = Math.min(rest.remaining(), MAX_PIECE_BYTES);
    boolean more = length < rest.remaining();
    out.putInt(Records.header(subsystem, length, more)).put(rest.array(), rest.position(), length);
    uncut = more ? rest.position(rest.position() + length) : null;
    return !more;
  }

  private void resize(long newBytes) {
    // Twice, since each parcel is kept beside its frame.
    account.take(2 * (newBytes - bytes));
    bytes = newBytes;
    counters.unacknowledgedBytes.lazySet(newBytes);
  }
}
