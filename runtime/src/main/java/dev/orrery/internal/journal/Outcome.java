package dev.orrery.internal.journal;

/** What became of an append. */
public sealed interface Outcome {
  /** It is committed, with all others that have the same number for their batch. */
  record Stored(long batch) implements Outcome {}

  /** It is not stored, because the stream no longer ends where the writer thought. */
  record Fenced() implements Outcome {}

  /** The database failed or did not answer. */
  record Failed(Exception cause, boolean mayHaveBeenStored) implements Outcome {
    /** Whether the database is well, and refused what this append holds. */
    public boolean isForItsContent() {
      // A deadlock, or a missing table or right, may hit one append, and yet is not its fault.
      return cause instanceof Rejected rejected
          && rejected.forItsContent
          && !String.valueOf(rejected.getSQLState()).matches("4[02].*");
    }
  }
}
