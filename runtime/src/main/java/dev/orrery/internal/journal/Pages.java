package dev.orrery.internal.journal;

/** Bounds in size what the journal reads for itself, since a driver holds a whole result. */
final class Pages {
  /** A page ends with the row that reaches this. */
  static final int BYTES = 2 << 20;

  private Pages() {}

  /** The first rows of a query that has the columns {@code payload} and {@code order}. */
  static String bounded(Dialect dialect, String query, String order) {
    String size = dialect.payloadSize();
    return ("SELECT * FROM (SELECT *, sum(%2$s) OVER (ORDER BY %3$s ROWS UNBOUNDED PRECEDING) - %2$s"
            + " AS ahead FROM (%1$s) page) sized WHERE ahead < %4$s ORDER BY %3$s")
        .formatted(query, size, order, BYTES);
  }
}
