package dev.orrery.lifecycle;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Keeps what the players of one scenario did, and what they found wrong. For any thread. */
final class Witness {
  private final Deque<String> story = new ArrayDeque<>();
  private final List<String> broken = new ArrayList<>();
  private final Map<String, Player> alive = new TreeMap<>();
  private final Set<String> spoiled = new HashSet<>();
  private final Map<String, Integer> latestSeen = new HashMap<>();
  private final Set<String> seen = new HashSet<>();
  private final Set<String> handled = new HashSet<>();
  private final Totals totals;
  private int instances;

  Witness(Totals totals) {
    this.totals = totals;
  }

  synchronized void note(String event) {
    if (broken.isEmpty()) {
      story.add(event);
    }
    if (story.size() > 60) {
      story.remove();
    }
  }

  synchronized void require(boolean holds, String otherwise) {
    if (!holds) {
      broken.add(otherwise);
    }
  }

  synchronized void assertNothingBroken(Object scenario) {
    if (!broken.isEmpty()) {
      throw new AssertionError(
          "%s%nin %s%nafter:%n  %s"
              .formatted(broken.getFirst(), scenario, String.join("\n  ", story)));
    }
  }

  synchronized int nextInstance() {
    return ++instances;
  }

  synchronized int instances() {
    return instances;
  }

  synchronized void started(String name, Player player) {
    require(alive.put(name, player) == null, name + " started beside its last instance");
  }

  synchronized void stopped(String name) {
    alive.remove(name);
    require(
        alive.keySet().stream().noneMatch(other -> other.startsWith(name + ".")),
        name + " stopped before its children");
  }

  synchronized List<String> alive() {
    return List.copyOf(alive.keySet());
  }

  /** Has that hook of the service's throw the next time. */
  synchronized void spoil(String name, String hook) {
    spoiled.add(name + " " + hook);
  }

  synchronized void failIfSpoiled(String name, String hook) {
    if (spoiled.remove(name + " " + hook)) {
      note(name + " fails in " + hook);
      throw new IllegalStateException("spoiled " + hook);
    }
  }

  synchronized void recovered(String name, long total) {
    require(
        totals.mayRecover(name, total),
        name + " recovered " + total + " of " + totals.latest(name) + " events");
  }

  synchronized void stored(String name, long total) {
    long before = totals.latest(name);
    require(totals.store(name, total), name + " counts " + total + " events after " + before);
  }

  /** A message has reached its service; false if it had before, and so comes from the stash. */
  synchronized boolean arrived(String name, Script.Told told) {
    if (!seen.add(told.key())) {
      return false;
    }
    Integer before = latestSeen.put(told.sender() + " to " + name, told.number());
    require(
        before == null || before < told.number(), told + " came to " + name + " after " + before);
    return true;
  }

  synchronized void handled(Script.Told told) {
    require(handled.add(told.key()), told + " was handled twice");
  }

  synchronized boolean wasHandled(Script.Told told) {
    return handled.contains(told.key());
  }
}
