package dev.orrery.internal.message;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * The sends that wait for a backlog to shrink, in the order of their messages. Its monitor guards
 * it, and a writer holds that from enqueuing its message until it has been added here.
 */
public final class Senders {
  private record Waiting(int dueAt, Caller sender) {}

  private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();
  private volatile boolean any;

  /** Call before enqueuing, so that a reader who finds the message also comes looking here. */
  public synchronized void expect() {
    any = true;
  }

  /** The sender is admitted once {@code dueAt} messages have been taken. */
  public synchronized void add(Caller sender, int dueAt) {
    waiting.add(new Waiting(dueAt, sender));
  }

  /** Admits those whose turn has come, now that this many messages have been taken. */
  public void admit(int taken) {
    if (!any) {
      return;
    }
    List<Caller> due = new ArrayList<>(1);
    synchronized (this) {
      while (!waiting.isEmpty() && taken - waiting.peek().dueAt >= 0) {
        due.add(waiting.remove().sender);
      }
      any = !waiting.isEmpty();
    }
    due.forEach(Caller::admit);
  }
}
