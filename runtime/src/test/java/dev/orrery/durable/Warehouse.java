package dev.orrery.durable;

import dev.orrery.OmitDefault;
import dev.orrery.Reply;
import dev.orrery.WireDefault;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A durable service whose state has every kind of container, and whose events are awkward. */
@SuppressWarnings("ArrayRecordComponent") // Compared as text.
final class Warehouse
    implements DurableService<Warehouse.Commit, Warehouse.Event, Warehouse.State> {
  record Commit(List<Event> events, Reply<String> state) {}

  sealed interface Event {
    record Put(String key, long count, DayOfWeek day) implements Event {}

    record Taken(String key) implements Event {}

    record Shelved(String key, List<String> items) implements Event {}

    record Wished(@OmitDefault @WireDefault("[]") ArrayList<String> items) implements Event {}

    record Measured(Measure measure) implements Event {}

    enum Mark implements Event {
      SERVED,
      CLEARED
    }
  }

  record Measure(float small, double large, BigDecimal exact, Instant at, Optional<String> note) {}

  /** The last measure and the history are replaced; all else is changed in place. */
  record State(
      Map<String, Long> counts,
      Set<DayOfWeek> days,
      Queue<String> waiting,
      Map<String, List<String>> shelves,
      Collection<String> latest,
      SortedMap<String, Long> sorted,
      EnumMap<DayOfWeek, Long> byDay,
      BitSet bits,
      @OmitDefault @WireDefault("[]") ArrayList<String> wishes,
      @OmitDefault @WireDefault("[0, 0]") long[] totals,
      Measure last,
      List<Measure> history) {
    State with(Measure measure) {
      List<Measure> longer = Stream.concat(history.stream(), Stream.of(measure)).toList();
      return new State(
          counts, days, waiting, shelves, latest, sorted, byDay, bits, wishes, totals, measure,
          longer);
    }

    /** Shows the order of each container too. */
    String show() {
      return Arrays.asList(counts, days, waiting, shelves, latest, sorted, byDay, bits, wishes)
          + Arrays.toString(totals)
          + last
          + history;
    }
  }

  /** What the state really holds, which its declared types do not say. */
  enum Habit {
    PLAIN,
    SORTED_MAP,
    CASE_BLIND_MAP,
    MAP_IN_ORDER_OF_ACCESS,
    SORTED_SET,
    ENUM_SET,
    PRIORITY_QUEUE,
    ONE_LIST_IN_TWO_PLACES
  }

  private static final List<String> TEXTS =
      List.of("a", "A", "b", "", "?", "\ud83d", "\ude00", "🐢", "\0", "\"\\\n", "null", "ż\u2028");

  private final Habit habit;
  int applied;

  Warehouse(Habit habit) {
    this.habit = habit;
  }

  @Override
  public State initial() {
    Map<String, Long> counts =
        switch (habit) {
          case SORTED_MAP -> new TreeMap<>();
          case CASE_BLIND_MAP -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
          case MAP_IN_ORDER_OF_ACCESS -> new LinkedHashMap<>(4, 1, true);
          default -> new LinkedHashMap<>();
        };
    Set<DayOfWeek> days =
        switch (habit) {
          case SORTED_SET -> new TreeSet<>();
          case ENUM_SET -> EnumSet.noneOf(DayOfWeek.class);
          default -> new LinkedHashSet<>();
        };
    List<String> latest = new ArrayList<>();
    Map<String, List<String>> shelves = new LinkedHashMap<>();
    if (habit == Habit.ONE_LIST_IN_TWO_PLACES) {
      shelves.put("a", latest);
    }
    return new State(
        counts,
        days,
        habit == Habit.PRIORITY_QUEUE ? new PriorityQueue<>() : new ArrayDeque<>(),
        shelves,
        latest,
        new TreeMap<>(),
        new EnumMap<>(DayOfWeek.class),
        new BitSet(),
        new ArrayList<>(),
        new long[2],
        null,
        List.of());
  }

  @Override
  public State apply(State state, Event event) {
    applied++;
    switch (event) {
      case Event.Put(String key, long count, DayOfWeek day) -> {
        state.counts.merge(key, count, Long::sum);
        state.sorted.put(key, count);
        state.byDay.merge(day, count, Long::sum);
        state.days.add(day);
        state.waiting.add(key);
        state.bits.flip(Math.floorMod(count, 200));
      }
      case Event.Taken(String key) -> {
        state.totals[0] += state.counts.getOrDefault(key, 0L);
        state.sorted.remove(key);
        state.latest.add(key);
      }
      case Event.Shelved(String key, List<String> items) ->
          state.shelves.computeIfAbsent(key, first -> new ArrayList<>()).addAll(items);
      case Event.Wished(ArrayList<String> items) -> {
        items.add("and " + items.size()); // The event is this instance's own.
        state.wishes.addAll(items);
      }
      case Event.Measured(Measure measure) -> {
        return state.with(measure);
      }
      case Event.Mark.SERVED -> state.latest.add(state.waiting.poll());
      case Event.Mark.CLEARED -> {
        state.wishes.clear();
        state.days.clear();
        Arrays.fill(state.totals, 0);
      }
    }
    return state;
  }

  @Override
  public void receive(DurableContext<Commit, Event, State> context, Commit commit) {
    commit.state.complete(context.persistAll(commit.events).show());
  }

  static Event anyEvent(Random random) {
    return switch (random.nextInt(8)) {
      case 0, 1, 2 ->
          new Event.Put(anyText(random), random.nextLong(), DayOfWeek.of(1 + random.nextInt(7)));
      case 3 -> new Event.Taken(anyText(random));
      case 4 -> new Event.Shelved(anyText(random), anyTexts(random));
      case 5 -> new Event.Wished(anyTexts(random));
      case 6 -> new Event.Measured(anyMeasure(random));
      default -> random.nextBoolean() ? Event.Mark.SERVED : Event.Mark.CLEARED;
    };
  }

  private static Measure anyMeasure(Random random) {
    double[] odd = {-0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Float.MAX_VALUE};
    boolean isOdd = random.nextBoolean();
    return new Measure(
        isOdd ? (float) odd[random.nextInt(odd.length)] : Float.intBitsToFloat(random.nextInt()),
        isOdd ? odd[random.nextInt(odd.length)] : Double.longBitsToDouble(random.nextLong()),
        BigDecimal.valueOf(random.nextInt(1000) * 10L, random.nextInt(-5, 12)),
        Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000)),
        Optional.of(anyText(random)).filter(text -> random.nextBoolean()));
  }

  @SuppressWarnings("NonApiType") // A stored field declares this class.
  private static ArrayList<String> anyTexts(Random random) {
    return new ArrayList<>(
        Stream.generate(() -> anyText(random)).limit(random.nextInt(3)).toList());
  }

  private static String anyText(Random random) {
    return TEXTS.get(random.nextInt(TEXTS.size()));
  }
}
