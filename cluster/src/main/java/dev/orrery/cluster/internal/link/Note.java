package dev.orrery.cluster.internal.link;

import dev.orrery.Reason;
import dev.orrery.internal.network.Parcel;
import java.nio.ByteBuffer;

/** A message of the cluster's own, which means something only within one epoch. */
final class Note implements Parcel {
  final Peer peer;
  final Subsystem subsystem;
  private final byte[] bytes;

  Note(Peer peer, Subsystem subsystem, byte[] bytes) {
    this.peer = peer;
    this.subsystem = subsystem;
    this.bytes = bytes;
  }

  @Override
  public int size() {
    return bytes.length;
  }

  @Override
  public void writeTo(ByteBuffer out) {
    out.put(bytes);
  }

  @Override
  public boolean refusable() {
    return false;
  }

  @Override
  public void lost(Reason reason, boolean mayHaveArrived, String detail) {
    // Its sender hears that the epoch ended.
  }
}
