package dev.orrery.internal.mailbox;

import org.jspecify.annotations.Nullable;

/**
 * A message on its way, and its own link in a mailbox, so it can enter only one, once. This class
 * itself is a plain local {@code tell}; whatever needs more extends it.
 */
public class Envelope extends Mark {
  /** The older neighbour while writers hold it; the newer one in the reader's private list. */
  @Nullable Envelope link;

  private final Object message;

  public Envelope(Object message) {
    super(0);
    this.message = message;
  }

  public final Object message() {
    return message;
  }

  /** Its place among all the envelopes that its mailbox was given. */
  public final int number() {
    return number;
  }
}
