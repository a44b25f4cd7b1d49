package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.internal.address.Bytes;
import dev.orrery.internal.message.Chain;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Letter;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** What a letter carries besides its message, as a byte of flags and the fields that they name. */
final class LetterHead {
  private static final int ASKED = 1;
  private static final int SENT = 2;
  private static final int KEYED = 4;
  private static final int TRACED = 8;
  private static final int CHAINED = 16;
  private static final int TIMED = 32;
  private static final int KNOWN = ASKED | SENT | KEYED | TRACED | CHAINED | TIMED;

  /** Only the innermost calls of a longer chain travel; a cycle beyond them ends by timeout. */
  private static final int MAX_CHAIN = 32;

  private LetterHead() {}

  /**
   * The call's id is 0 if nobody waits. A timed head ends in eight bytes for the time that is left.
   */
  static byte[] write(Letter letter, long callId, boolean timed) {
    String key = letter.key();
    String trace = letter.trace();
    Chain chain = letter.chain();
    int waiting = Letter.sender(letter) != null ? SENT : ASKED;
    Bytes out = new Bytes();
    out.putByte(
        (callId == 0 ? 0 : waiting)
            | (key == null ? 0 : KEYED)
            | (trace == null ? 0 : TRACED)
            | (chain == null ? 0 : CHAINED)
            | (timed ? TIMED : 0));
    if (callId != 0) {
      out.putLong(callId);
    }
    if (key != null) {
      out.putText(key);
    }
    if (trace != null) {
      out.putText(trace);
    }
    if (chain != null) {
      writeChain(chain, out);
    }
    if (timed) {
      out.putLong(0);
    }
    return out.toArray();
  }

  /** Reads a head and the body behind it. One that it cannot read fails its call, and throws. */
  static Letter read(ByteBuffer in, LongFunction<RemoteCaller> callers) {
    int flags = in.get();
    RemoteCaller caller = (flags & (ASKED | SENT)) == 0 ? null : callers.apply(in.getLong());
    try {
      return readRest(in, flags, caller);
    } catch (RuntimeException e) {
      if (caller != null) {
        caller.abort(new Failure(Reason.UNDECODABLE, false, "its envelope cannot be read: " + e));
      }
      throw e;
    }
  }

  private static Letter readRest(ByteBuffer in, int flags, @Nullable RemoteCaller caller) {
    if ((flags & ~KNOWN) != 0) {
      throw new IllegalArgumentException("Unknown flags on a letter: " + flags);
    }
    String key = (flags & KEYED) == 0 ? null : Bytes.text(in);
    String trace = (flags & TRACED) == 0 ? null : Bytes.text(in);
    Chain chain = (flags & CHAINED) == 0 ? null : readChain(in);
    if ((flags & TIMED) != 0) {
      long nanosLeft = in.getLong();
      if (caller != null) {
        caller.givesUpIn(nanosLeft);
      }
    }
    Letter letter = new Letter(Bytes.rest(in)).keyed(key).traced(trace);
    return caller != null && (flags & SENT) != 0
        ? letter.sentBy(caller)
        : letter.askedBy(caller, chain);
  }

  private static void writeChain(Chain innermost, Bytes out) {
    ArrayDeque<Chain> outermostFirst = new ArrayDeque<>();
    for (Chain link = innermost; link != null && outermostFirst.size() < MAX_CHAIN; ) {
      outermostFirst.addFirst(link);
      link = link.outer();
    }
    out.putByte(outermostFirst.size());
    for (Chain link : outermostFirst) {
      out.putLong(link.node()).putLong(link.service()).putInt(link.serial());
      out.putText(link.caller().get());
    }
  }

  private static @Nullable Chain readChain(ByteBuffer in) {
    Chain chain = null;
    for (int links = in.get(); links > 0; links--) {
      long node = in.getLong();
      long service = in.getLong();
      int serial = in.getInt();
      String caller = Bytes.text(in);
      chain = new Chain(node, service, serial, () -> caller, chain);
    }
    return chain;
  }
}
