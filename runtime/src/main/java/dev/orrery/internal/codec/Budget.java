package dev.orrery.internal.codec;

/** How many more elements one message may hold. */
final class Budget {
  private int left;

  Budget(int elements) {
    left = elements;
  }

  void spendElement() throws Misfit {
    if (--left < 0) {
      throw new Misfit("there are more elements than orrery.codec.max-elements");
    }
  }
}
