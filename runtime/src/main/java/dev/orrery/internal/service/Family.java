package dev.orrery.internal.service;

import dev.orrery.internal.lock.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A service's parent and children, as a list through the children themselves. The parent's monitor
 * guards its first child, its children's sibling links and whether it waits for them.
 */
abstract class Family extends Flags {
  private static final VarHandle FIRST_CHILD =
      Fields.find(MethodHandles.lookup(), "firstChild", Family.class);

  private final @Nullable Family parent;
  private @Nullable Family firstChild;
  private @Nullable Family previousSibling;
  private @Nullable Family nextSibling;

  Family(Setup setup, @Nullable Family parent) {
    super(setup);
    this.parent = parent;
  }

  /** Whether the last child to go must wake this service. */
  abstract boolean isEnding();

  final @Nullable Cell<?> parent() {
    return (Cell<?>) parent;
  }

  final void joinParent() {
    if (parent != null) {
      synchronized (parent) {
        nextSibling = parent.firstChild;
        if (nextSibling != null) {
          nextSibling.previousSibling = this;
        }
        parent.firstChild = this;
      }
    }
  }

  final void leaveParent() {
    if (parent == null) {
      return;
    }
    boolean awaited;
    synchronized (parent) {
      if (previousSibling == null) {
        FIRST_CHILD.setRelease(parent, nextSibling);
      } else {
        previousSibling.nextSibling = nextSibling;
      }
      if (nextSibling != null) {
        nextSibling.previousSibling = previousSibling;
      }
      previousSibling = null;
      nextSibling = null;
      // A parent that began to end after this finds no children when it takes the lock.
      awaited = parent.firstChild == null && parent.isEnding();
    }
    if (awaited) {
      parent.nudge();
    }
  }

  final void stopChildren() {
    // Only the parent adds children, so it needs no lock to see that it has none.
    if (firstChild != null) {
      children().forEach(Cell::stop);
    }
  }

  /** For the service itself. If true, the last child to go will see the present phase. */
  final boolean hasChildren() {
    if (FIRST_CHILD.getAcquire(this) == null) {
      return false;
    }
    synchronized (this) {
      return firstChild != null;
    }
  }

  /** For any thread. */
  final synchronized List<Cell<?>> children() {
    List<Cell<?>> children = new ArrayList<>();
    for (Family child = firstChild; child != null; child = child.nextSibling) {
      children.add((Cell<?>) child);
    }
    return children;
  }

  /** Whether a child, or a child's child, has work. The answer is recent, not exact. */
  final boolean hasWorkingDescendant() {
    ArrayDeque<Cell<?>> unseen = new ArrayDeque<>(children());
    for (Cell<?> next; (next = unseen.poll()) != null; unseen.addAll(next.children())) {
      if (next.hasWork()) {
        return true;
      }
    }
    return false;
  }
}
