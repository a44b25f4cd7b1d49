package dev.orrery.internal.net;

/** Where one frame ends and the next begins. */
public enum Framing {
  LINES(0),
  SHORT_PREFIX(Short.BYTES),
  INT_PREFIX(Integer.BYTES),
  WEB_SOCKET(0);

  final int prefixBytes;

  Framing(int prefixBytes) {
    this.prefixBytes = prefixBytes;
  }

  public static Framing prefixed(int bytes) {
    return switch (bytes) {
      case Short.BYTES -> SHORT_PREFIX;
      case Integer.BYTES -> INT_PREFIX;
      default -> throw new IllegalArgumentException("A length has 2 or 4 bytes, not " + bytes);
    };
  }
}
