package dev.orrery.internal.journal;

import java.sql.SQLException;

/** A batch is certainly not stored, and never will be. */
final class Rejected extends SQLException {
  private static final long serialVersionUID = 1;

  /** Whether a part of the batch might be accepted without the rest. */
  final boolean forItsContent;

  Rejected(SQLException cause, boolean forItsContent) {
    super(cause.getMessage(), cause.getSQLState(), cause.getErrorCode(), cause);
    this.forItsContent = forItsContent;
  }
}
