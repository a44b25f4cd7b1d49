package dev.orrery.internal.codec;

import org.jspecify.annotations.Nullable;

/** What one message or stored value may still hold: how many elements, and which containers. */
final class Budget {
  private final @Nullable SnapshotCheck snapshot;
  private int left;

  Budget(int elements) {
    this(elements, null);
  }

  private Budget(int elements, @Nullable SnapshotCheck snapshot) {
    this.left = elements;
    this.snapshot = snapshot;
  }

  static Budget unlimited() {
    return new Budget(Integer.MAX_VALUE);
  }

  static Budget forSnapshot() {
    return new Budget(Integer.MAX_VALUE, new SnapshotCheck());
  }

  void spendElement() throws Misfit {
    if (--left < 0) {
      throw new Misfit("there are more elements than orrery.codec.max-elements");
    }
  }

  /** For each value that could be changed in place. */
  void spendContainer(Object container, Class<?> declared) throws Misfit {
    if (snapshot != null) {
      snapshot.check(container, declared);
    }
  }
}
