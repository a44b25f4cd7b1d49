package dev.orrery.internal.journal;

import java.sql.SQLException;

/** The database answers, but this release cannot keep a journal in it. */
public final class IncompatibleDatabase extends SQLException {
  private static final long serialVersionUID = 1;

  IncompatibleDatabase(String reason) {
    super(reason);
  }
}
