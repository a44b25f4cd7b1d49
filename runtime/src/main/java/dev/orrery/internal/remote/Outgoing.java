package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.internal.network.Parcel;
import java.nio.ByteBuffer;

/**
 * A parcel: its kind, a number, and two runs of bytes. This class itself is news whose loss needs
 * no report, because the end of the link tells the other side as much.
 */
class Outgoing implements Parcel {
  static final byte[] NOTHING = {};

  private final byte kind;
  private final long number;
  private final byte[] head;
  private final byte[] body;

  Outgoing(byte kind, long number) {
    this(kind, number, NOTHING, NOTHING);
  }

  Outgoing(byte kind, long number, byte[] head, byte[] body) {
    this.kind = kind;
    this.number = number;
    this.head = head;
    this.body = body;
  }

  @Override
  public final int size() {
    return Byte.BYTES + Long.BYTES + head.length + body.length;
  }

  @Override
  public final void writeTo(ByteBuffer out) {
    out.put(kind).putLong(number);
    if (head.length > 0) {
      out.put(head);
      finishHead(out);
    }
    out.put(body);
  }

  /** May change the head, which ends at the buffer's position, as the parcel leaves. */
  void finishHead(ByteBuffer out) {}

  @Override
  public boolean refusable() {
    return false;
  }

  @Override
  public void lost(Reason reason, boolean mayHaveArrived, String detail) {}
}
