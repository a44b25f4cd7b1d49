package dev.orrery.internal.timer;

import org.jspecify.annotations.Nullable;

/** A timer that may wait in a {@link Burst} before it enters the wheel. */
public abstract class Gathered extends Timer {
  /** Only its owner uses these. */
  @Nullable Burst burst;

  byte place;
}
