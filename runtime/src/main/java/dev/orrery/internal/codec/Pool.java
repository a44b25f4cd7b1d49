package dev.orrery.internal.codec;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;

/**
 * Keeps a few objects for reuse, in slots picked by thread id. Unlike a thread-local it also serves
 * virtual threads, which are too many and too short-lived to own a buffer each.
 */
final class Pool<T> {
  private static final int SLOTS = 64;

  /** References between two slots, so that each has its own cache line. */
  private static final int STRIDE = 16;

  private final AtomicReferenceArray<T> slots = new AtomicReferenceArray<>(SLOTS * STRIDE);
  private final Supplier<T> factory;

  Pool(Supplier<T> factory) {
    this.factory = factory;
  }

  T take() {
    T kept = slots.getAndSet(slot(), null);
    return kept != null ? kept : factory.get();
  }

  void give(T object) {
    slots.setRelease(slot(), object);
  }

  private static int slot() {
    return (int) (Thread.currentThread().threadId() & (SLOTS - 1)) * STRIDE;
  }
}
