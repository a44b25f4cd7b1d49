package dev.orrery.internal.remote;

import dev.orrery.internal.address.NodeId;
import java.util.HashMap;
import java.util.Map;

/**
 * The nodes that have a reply which was passed on. A node has it if it got it more often than it
 * passed it on: those counts add up in any order, as they must, since each node's news comes over
 * its own link. For any thread.
 */
final class Whereabouts {
  private final Map<NodeId, Integer> copies = new HashMap<>(4);

  Whereabouts(NodeId first) {
    copies.put(first, 1);
  }

  synchronized void passed(NodeId from, NodeId to) {
    copies.merge(from, -1, Integer::sum);
    copies.merge(to, 1, Integer::sum);
  }

  /** Forgets a node, and says whether it was the last that could answer. */
  synchronized boolean wasLast(NodeId gone) {
    Integer had = copies.remove(gone);
    return had != null && had > 0 && copies.values().stream().noneMatch(count -> count > 0);
  }
}
