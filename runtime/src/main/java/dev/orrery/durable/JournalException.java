package dev.orrery.durable;

import dev.orrery.internal.journal.Outcome;
import dev.orrery.internal.journal.Schema;
import dev.orrery.internal.journal.Store;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The journal could not be opened, written or read. */
public sealed class JournalException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What went wrong. Later releases may add constants. */
  public enum Kind {
    /** The database failed, refused the request or did not answer in time. */
    UNAVAILABLE,
    /** Another instance has written to the same id. */
    CONFLICT,
    /** A stored event is missing, or cannot be decoded or applied. */
    UNREADABLE,
    /**
     * The database is of an unsupported kind, or its schema is of a later release or lacks a
     * feature's tables.
     */
    INCOMPATIBLE
  }

  /** What went wrong. */
  private final Kind kind;

  /** Whether the commit may have happened. */
  private final boolean mayHaveBeenStored;

  JournalException(
      Kind kind, boolean mayHaveBeenStored, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
    this.mayHaveBeenStored = mayHaveBeenStored;
  }

  /** What went wrong. */
  public Kind kind() {
    return kind;
  }

  /** True if a commit's outcome is unknown. It is then stored entirely or not at all. */
  public boolean mayHaveBeenStored() {
    return mayHaveBeenStored;
  }

  static JournalException unavailable(SQLException cause) {
    return new JournalException(
        Kind.UNAVAILABLE, false, "Cannot read the journal: " + cause.getMessage(), cause);
  }

  /** Blocks only if the schema was not current when it was last looked at. */
  static void requireSchema2(Store store, String feature) {
    try {
      if (!store.schema().isCurrent()) {
        throw new JournalException(
            Kind.INCOMPATIBLE,
            false,
            feature + " needs version 2 of the journal's schema. " + Schema.HOW_TO_MIGRATE,
            null);
      }
    } catch (SQLException e) {
      throw unavailable(e);
    }
  }

  // Supervision tells failures apart only by their class, so a service's own have one each.

  /** The service could not read its events. It is logged for every message, so it is brief. */
  static final class NotRecovered extends JournalException {
    private static final long serialVersionUID = 1;

    /** Whether the database took its whole time over it, as it would over the next. */
    final boolean timedOut;

    NotRecovered(Object stream, String why, boolean timedOut) {
      super(
          Kind.UNAVAILABLE,
          false,
          stream + " cannot recover until the journal's database answers: " + why,
          null);
      this.timedOut = timedOut;
      setStackTrace(new StackTraceElement[0]);
    }
  }

  /** The service's commit failed. */
  static final class NotCommitted extends JournalException {
    private static final long serialVersionUID = 1;

    /** Whether the same commit would be refused again. */
    final boolean forItsContent;

    NotCommitted(String conflict) {
      super(Kind.CONFLICT, false, conflict, null);
      forItsContent = false;
    }

    NotCommitted(String what, Outcome.Failed failed) {
      super(
          Kind.UNAVAILABLE,
          failed.mayHaveBeenStored(),
          what
              + (failed.mayHaveBeenStored() ? " may or may not be stored: " : " was not stored: ")
              + failed.cause().getMessage(),
          failed.cause());
      forItsContent = failed.isForItsContent();
    }
  }

  /** No retry will help. */
  static final class Unreadable extends JournalException {
    private static final long serialVersionUID = 1;

    Unreadable(Object stream, long sequence, String why, @Nullable Throwable cause) {
      this("Event " + sequence + " of " + stream + " " + why, cause);
    }

    Unreadable(String message, @Nullable Throwable cause) {
      super(Kind.UNREADABLE, false, message, cause);
    }
  }
}
