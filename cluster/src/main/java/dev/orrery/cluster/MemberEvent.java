package dev.orrery.cluster;

/** A change in {@link Cluster#members}, as one node sees it. Immutable. */
public interface MemberEvent {
  /** What happened. Later releases may add constants. */
  enum Kind {
    /** Messages flow to and from the member, and its names are known. */
    UP,
    /** The member has begun to leave. Messages still flow. */
    LEAVING,
    /** The member has left, crashed or been cut off. If it still runs, it may come up again. */
    DOWN
  }

  /** What happened. */
  Kind kind();

  /** To whom it happened. */
  Member member();
}
