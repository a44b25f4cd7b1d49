package dev.orrery.internal.network;

import dev.orrery.Reason;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Bytes for another node, and what to do if they may not get there. Runs no user code. */
public interface Parcel {
  /** How many bytes {@link #writeTo} writes. */
  int size();

  /** Appends the bytes. It may be called more than once. */
  void writeTo(ByteBuffer out);

  /** Whether a full link refuses it. Sends, replies and terminations ignore that bound. */
  boolean refusable();

  /** What the peer must have announced, or else the parcel is lost as {@code UNENCODABLE}. */
  default @Nullable Capability needs() {
    return null;
  }

  /** Called once, from any thread, if the peer will never acknowledge the parcel. */
  void lost(Reason reason, boolean mayHaveArrived, String detail);
}
