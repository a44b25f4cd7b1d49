package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Offers.Host;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every unit that a linked node offers: who holds it, and whether it falls to this node. The link's
 * thread changes it, and any may walk its {@link #sections}.
 *
 * <p>It never ranks the nodes. A unit counts the eligible nodes that beat this one, and falls to
 * this node at zero. So a node that comes or goes costs one comparison for each unit that it
 * offers, any other change costs only its own units, and planning looks only at what was touched.
 */
final class UnitTable {
  /** A node that says that it holds a unit, and the ballot under which it started that. */
  record Holder(Host host, long ballot) {}

  /** What became of a holder that did not release its unit, and when it was last heard. */
  record Failure(String cause, long heardAt) {}

  /** The units of one layout. */
  static final class Section {
    final Layout layout;
    final List<Row> rows;
    private final BitSet offeredBy = new BitSet();

    /** How many of the nodes that offer it could take a unit. */
    volatile int eligible;

    /** Says so if some node cuts the type into another number of shards. */
    volatile @Nullable String contradiction;

    private Section(Layout layout) {
      this.layout = layout;
      this.rows = layout.units().stream().map(unit -> new Row(this, unit)).toList();
    }

    boolean isOfferedBy(Host host) {
      return offeredBy.get(host.index);
    }
  }

  static final class Row {
    final Section section;
    final Unit unit;
    private final long salt;
    private int beatenBy;

    /** More than one while a node that was replaced has not said so. */
    volatile List<Holder> holders = List.of();

    /** What became of its last holder, if that did not release it. */
    private volatile @Nullable Failure orphaned;

    private Row(Section section, Unit unit) {
      this.section = section;
      this.unit = unit;
      this.salt = Rendezvous.salt(unit);
    }

    /** The highest ballot wins, and among equals the latest news. */
    Optional<Holder> holder() {
      return holders.reversed().stream().max(Comparator.comparingLong(Holder::ballot));
    }

    /** What became of the last holder, if it is gone or passed over without a release. */
    Optional<Failure> failureOfHolder() {
      return holder()
          .map(Holder::host)
          .filter(host -> !host.keepsItsUnits())
          .map(
              host ->
                  new Failure(
                      Objects.requireNonNullElse(host.suspicion, host.id + " has no majority"),
                      host.heardAt))
          .or(() -> Optional.ofNullable(orphaned));
    }

    boolean isVacant() {
      return holder().filter(holder -> holder.host().keepsItsUnits()).isEmpty();
    }
  }

  private final Host self;
  private final Map<Layout, Section> byLayout = new HashMap<>();
  private final Map<String, List<Section>> byName = new HashMap<>();
  private final Queue<Section> sections = new ConcurrentLinkedQueue<>();
  private final Map<Integer, Host> hosts = new HashMap<>();
  private final Map<Layout, String> ownContradictions = new LinkedHashMap<>();
  private Set<Row> touched = new LinkedHashSet<>();

  UnitTable(Host self) {
    this.self = self;
  }

  Collection<Section> sections() {
    return sections;
  }

  @Nullable Row row(Unit unit) {
    Section section = byLayout.get(unit.layout());
    return section == null ? null : section.rows.get(unit.shard());
  }

  /** Whether this node could take units of that row's layout. */
  boolean isEligibleFor(Row row) {
    return self.isEligible() && row.section.contradiction == null;
  }

  boolean fallsToSelf(Row row) {
    return row.beatenBy == 0 && isEligibleFor(row);
  }

  /** Why this node may not host some of its types. */
  Collection<String> contradictions() {
    return ownContradictions.values();
  }

  /** The units that this node offers, and of which something has changed since the last call. */
  Collection<Row> takeTouched() {
    Set<Row> taken = touched;
    touched = new LinkedHashSet<>();
    return taken;
  }

  void touchAll() {
    sections.forEach(section -> section.rows.forEach(this::touch));
  }

  void touch(Unit unit) {
    Row row = row(unit);
    if (row != null) {
      touch(row);
    }
  }

  void offer(Host host, Layout layout) {
    Section section = byLayout.computeIfAbsent(layout, this::open);
    if (!section.isOfferedBy(host)) {
      hosts.put(host.index, host);
      section.offeredBy.set(host.index);
      if (host.isEligible()) {
        count(host, section, 1);
      }
      if (host == self) {
        section.rows.forEach(this::touch);
      }
      compareLayouts(layout.name());
    }
  }

  /** A unit of a layout that the node has not offered is ignored. */
  void hold(Host host, Bid bid) {
    Row row = row(bid.unit());
    if (row != null && row.section.isOfferedBy(host)) {
      row.holders =
          Stream.concat(others(row, host), Stream.of(new Holder(host, bid.ballot()))).toList();
      row.orphaned = null;
      touch(row);
    }
  }

  void release(Host host, Unit unit) {
    Row row = row(unit);
    if (row != null) {
      row.holders = others(row, host).toList();
      touch(row);
    }
  }

  void eligibilityChanged(Host host) {
    for (Section section : sections) {
      if (section.isOfferedBy(host)) {
        count(host, section, host.isEligible() ? 1 : -1);
      }
    }
    if (host == self) {
      touchAll();
    }
  }

  void remove(Host host, Failure why) {
    for (Unit unit : host.held.keySet()) {
      release(host, unit);
      Row row = row(unit);
      if (row != null && row.holders.isEmpty()) {
        row.orphaned = why;
      }
    }
    for (Section section : sections) {
      if (section.isOfferedBy(host)) {
        section.offeredBy.clear(host.index);
        if (host.isEligible()) {
          count(host, section, -1);
        }
        if (section.offeredBy.isEmpty()) {
          close(section);
        }
        compareLayouts(section.layout.name());
      }
    }
    hosts.remove(host.index);
  }

  private static Stream<Holder> others(Row row, Host host) {
    return row.holders.stream().filter(holder -> holder.host() != host);
  }

  private void touch(Row row) {
    if (row.section.isOfferedBy(self)) {
      touched.add(row);
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the link's thread writes.
  private void count(Host host, Section section, int change) {
    boolean hadNone = section.eligible == 0;
    section.eligible += change;
    if (hadNone) {
      section.rows.forEach(this::touch);
    }
    for (Row row : section.rows) {
      if (Rendezvous.beats(row.salt, host.id, self.id)) {
        boolean wasFirst = row.beatenBy == 0;
        row.beatenBy += change;
        if (wasFirst || row.beatenBy == 0) {
          touch(row);
        }
      }
    }
  }

  private Section open(Layout layout) {
    Section section = new Section(layout);
    sections.add(section);
    byName.computeIfAbsent(layout.name(), first -> new ArrayList<>(1)).add(section);
    return section;
  }

  private void close(Section section) {
    sections.remove(section);
    byLayout.remove(section.layout);
    byName.computeIfPresent(
        section.layout.name(), (name, all) -> all.remove(section) && all.isEmpty() ? null : all);
  }

  private void compareLayouts(String name) {
    List<Section> namesakes = byName.getOrDefault(name, List.of());
    for (Section section : namesakes) {
      String before = section.contradiction;
      String found = null;
      for (Section other : namesakes) {
        if (section.layout.contradicts(other.layout)) {
          found = describe(section, other);
        }
      }
      section.contradiction = found;
      if (found != null && section.isOfferedBy(self)) {
        ownContradictions.put(section.layout, found);
      } else if (before != null) {
        ownContradictions.remove(section.layout);
      }
      if ((found == null) != (before == null)) {
        section.rows.forEach(this::touch);
      }
    }
  }

  private String describe(Section section, Section other) {
    return "%s cuts %s into %d shards, but %s into %d; give both the same Hosting.shards"
        .formatted(
            offerer(section),
            section.layout.name(),
            section.layout.shards(),
            offerer(other),
            other.layout.shards());
  }

  private String offerer(Section section) {
    Host first = hosts.get(section.offeredBy.nextSetBit(0));
    return first == null || first == self ? "it" : "node " + first.id;
  }
}
