package dev.orrery.internal.network;

/**
 * Something that a node understands and release 0.1.0 does not. Its bytes go only to a peer that
 * announced it. A bit, from 0 to 62, keeps its meaning for ever; docs/wire-format.md lists them.
 */
public enum Capability {
  DEADLINES(0, "a call's deadline"),
  PASSED_REPLIES(1, "news of a reply that was passed on"),
  EXCEPTION_CLASSES(4, "the classes of an exception"),
  BALLOTS(8, "the ballot of a listing"),
  CONSOLE(20, "this question of the console"),
  STREAMS(24, "a stream"),
  ;

  private final long mask;
  private final String what;

  Capability(int bit, String what) {
    this.mask = 1L << bit;
    this.what = what;
  }

  /** What this release announces. */
  public static long all() {
    long all = 0;
    for (Capability capability : values()) {
      all |= capability.mask;
    }
    return all;
  }

  public boolean isIn(long announced) {
    return (announced & mask) != 0;
  }

  /** Why something that needs this was not sent to that peer. */
  public String lackedBy(Object peer) {
    return "node " + peer + " runs an older release of Orrery, which cannot read " + what;
  }
}
