package dev.orrery.durable;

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
    /** The database is of an unsupported kind, or its schema is that of a later release. */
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

  // Supervision tells failures apart only by their class, so a service's own have one each.

  /** The service could not read its events. It is logged for every message, so it is brief. */
  static final class NotRecovered extends JournalException {
    private static final long serialVersionUID = 1;

    NotRecovered(String message) {
      super(Kind.UNAVAILABLE, false, message, null);
      setStackTrace(new StackTraceElement[0]);
    }
  }

  /** The service's commit failed. */
  static final class NotCommitted extends JournalException {
    private static final long serialVersionUID = 1;

    NotCommitted(Kind kind, boolean mayHaveBeenStored, String message, @Nullable Throwable cause) {
      super(kind, mayHaveBeenStored, message, cause);
    }
  }

  /** No retry will help. */
  static final class Unreadable extends JournalException {
    private static final long serialVersionUID = 1;

    Unreadable(Object stream, long sequence, String why, @Nullable Throwable cause) {
      super(Kind.UNREADABLE, false, "Event " + sequence + " of " + stream + " " + why, cause);
    }
  }
}
