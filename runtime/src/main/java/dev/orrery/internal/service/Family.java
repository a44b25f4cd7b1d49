package dev.orrery.internal.service;

import java.util.ArrayList;
import java.util.List;

/**
 * A service's children, as a list through the children themselves. The parent's monitor guards its
 * first child, its children's sibling links and whether it waits for them.
 */
final class Family {
  private Family() {}

  static void adopt(Cell<?> parent, Cell<?> child) {
    synchronized (parent) {
      child.nextSibling = parent.firstChild;
      if (parent.firstChild != null) {
        parent.firstChild.previousSibling = child;
      }
      parent.firstChild = child;
    }
  }

  static void leave(Cell<?> parent, Cell<?> child) {
    boolean awaited;
    synchronized (parent) {
      if (child.previousSibling == null) {
        parent.firstChild = child.nextSibling;
      } else {
        child.previousSibling.nextSibling = child.nextSibling;
      }
      if (child.nextSibling != null) {
        child.nextSibling.previousSibling = child.previousSibling;
      }
      child.previousSibling = null;
      child.nextSibling = null;
      awaited = parent.awaitsChildren && parent.firstChild == null;
    }
    if (awaited) {
      parent.raise(0);
    }
  }

  static void stopChildren(Cell<?> parent) {
    // Only the parent adds children, so it needs no lock to see that it has none.
    if (parent.firstChild != null) {
      children(parent).forEach(Cell::stop);
    }
  }

  /** Whether children are left; if so, the last of them wakes the parent. */
  static boolean awaitChildren(Cell<?> parent) {
    synchronized (parent) {
      parent.awaitsChildren = parent.firstChild != null;
      return parent.awaitsChildren;
    }
  }

  /** For any thread. */
  static List<Cell<?>> children(Cell<?> parent) {
    List<Cell<?>> children = new ArrayList<>();
    synchronized (parent) {
      for (Cell<?> child = parent.firstChild; child != null; child = child.nextSibling) {
        children.add(child);
      }
    }
    return children;
  }
}
