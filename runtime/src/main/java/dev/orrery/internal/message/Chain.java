package dev.orrery.internal.message;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The blocking calls that wait, one inside the other, for the answer to a letter; innermost first.
 *
 * @param node the incarnation of the caller's node
 * @param service the caller's id there
 * @param serial which of that service's calls this is
 * @param caller gives the caller's name
 */
public record Chain(
    long node, long service, int serial, Supplier<String> caller, @Nullable Chain outer) {
  /** A service whose blocking calls are followed. */
  public interface Link {
    /** The chain for a call that the service's current task is about to wait for. */
    Chain extend(@Nullable Chain outer, Caller call);
  }

  /** Names the services from that call to here and back, or returns null if it is not in here. */
  public @Nullable String cycleThrough(long targetNode, long targetService, int targetSerial) {
    for (Chain link = this; link != null; link = link.outer) {
      if (link.service == targetService && link.node == targetNode && link.serial == targetSerial) {
        return describeFrom(link);
      }
    }
    return null;
  }

  @SuppressWarnings("ReferenceEquality") // The very link that was found.
  private String describeFrom(Chain start) {
    Deque<String> names = new ArrayDeque<>();
    for (Chain link = this; link != null && link != start.outer; link = link.outer) {
      names.addFirst(link.caller.get());
    }
    names.addLast(start.caller.get());
    return String.join(" -> ", names);
  }
}
