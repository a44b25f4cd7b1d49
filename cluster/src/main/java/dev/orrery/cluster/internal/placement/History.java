package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.history.Event;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.limit.LogLimit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Tells the node's events and its log what placement does, and why. What happens to many units at
 * about the same time, for the same cause, is one line of the log.
 */
final class History {
  private static final Logger LOG = LoggerFactory.getLogger(Placement.class);
  private static final long GATHER_NANOS = 200_000_000;

  /** What can happen to a unit on this node. */
  enum Change {
    TAKEN_OVER(Event.Kind.TAKEN_OVER, Level.INFO, "takes over {}"),
    HANDED_OVER(Event.Kind.HANDED_OVER, Level.DEBUG, "hands over {}"),
    SUSPENDED(Event.Kind.SUSPENDED, Level.WARN, "suspends {}"),
    RESUMED(Event.Kind.RESUMED, Level.INFO, "resumes {}"),
    LOST(Event.Kind.LEASE_LOST, Level.WARN, "stops hosting {}, whose lease has lapsed"),
    ABORTED(Event.Kind.HANDED_OVER, Level.WARN, "stops {}"),
    STUCK(Event.Kind.STUCK, Level.ERROR, "cannot stop {}");

    private final Event.Kind kind;
    private final Level level;
    private final String format;

    Change(Event.Kind kind, Level level, String deed) {
      this.kind = kind;
      this.level = level;
      this.format = "Node {} " + deed + ": {}{}";
    }
  }

  private record Topic(Change change, String cause) {}

  private record Line(long since, Set<Unit> units) {}

  private final NodeId self;
  private final LongSupplier nanoClock;
  private final EventLog events;
  private final LogLimit limit;
  private final SequencedMap<Topic, Line> gathering = new LinkedHashMap<>();

  History(NodeId self, LongSupplier nanoClock, EventLog events) {
    this.self = self;
    this.nanoClock = nanoClock;
    this.events = events;
    this.limit = new LogLimit(nanoClock);
  }

  void note(Change change, String cause, Unit unit) {
    events.add(change.kind, unit.layout().name(), cause);
    gather(change, cause, unit);
  }

  void tookOver(Unit unit, UnitTable.Failure failure) {
    long nanos = nanoClock.getAsLong() - failure.heardAt();
    events.tookOver(unit.layout().name(), nanos, failure.cause());
    gather(Change.TAKEN_OVER, failure.cause(), unit);
  }

  void charterChanged(long epoch, String change) {
    events.add(Event.Kind.CHARTER, "epoch " + epoch, change);
    log(Level.INFO, "Node {} is in epoch {} of the charter: {}{}", epoch, change);
  }

  void cannotHost(String problem) {
    limit.warn(LOG, "Node {} cannot host: {}", self, problem);
  }

  void canHost() {
    if (limit.admit("can host") != null) {
      LOG.info("Node {} can host again", self);
    }
  }

  void arbiterFails(String why) {
    limit.warn(LOG, "Node {} cannot use the arbiter: {}", self, why);
  }

  /** Logs the lines that have gathered for long enough. */
  void tick(long now) {
    while (!gathering.isEmpty() && now - gathering.firstEntry().getValue().since >= GATHER_NANOS) {
      Map.Entry<Topic, Line> due = gathering.pollFirstEntry();
      Set<Unit> units = due.getValue().units;
      Change change = due.getKey().change();
      Object subject =
          units.size() == 1 ? units.iterator().next() : units.size() + " singletons and shards";
      log(change.level, change.format, subject, due.getKey().cause());
    }
  }

  private void gather(Change change, String cause, Unit unit) {
    gathering
        .computeIfAbsent(
            new Topic(change, cause), first -> new Line(nanoClock.getAsLong(), new HashSet<>()))
        .units
        .add(unit);
  }

  private void log(Level level, String format, Object subject, String cause) {
    String more = limit.admit(format);
    if (more != null) {
      LOG.atLevel(level).log(format, self, subject, cause, more);
    }
  }
}
