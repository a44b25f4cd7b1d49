package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SequencedCollection;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A collection or array is a list of its elements; a map, of its keys and values in turn. */
final class ContainerShape extends Shape {
  /** Makes the declared container from what was read. */
  private interface Builder extends Function<List<@Nullable Object>, Object> {}

  private static final Map<Class<?>, Builder> BUILDERS = builders();

  /** What a state gets in place of each interface that a message gets unmodifiable. */
  private static final Map<Class<?>, Class<?>> MUTABLE =
      Map.ofEntries(
          Map.entry(Collection.class, ArrayList.class),
          Map.entry(SequencedCollection.class, ArrayList.class),
          Map.entry(List.class, ArrayList.class),
          Map.entry(Set.class, LinkedHashSet.class),
          Map.entry(SequencedSet.class, LinkedHashSet.class),
          Map.entry(SortedSet.class, TreeSet.class),
          Map.entry(NavigableSet.class, TreeSet.class),
          Map.entry(Map.class, LinkedHashMap.class),
          Map.entry(SequencedMap.class, LinkedHashMap.class),
          Map.entry(SortedMap.class, TreeMap.class),
          Map.entry(NavigableMap.class, TreeMap.class));

  private final Class<?> type;
  private final Builder builder;
  private final @Nullable Shape key;
  private final Shape element;

  private ContainerShape(Class<?> type, Builder builder, @Nullable Shape key, Shape element) {
    this.type = type;
    this.builder = builder;
    this.key = key;
    this.element = element;
  }

  static @Nullable Shape of(Declared type, Shapes shapes) throws Misfit {
    Class<?> raw = type.raw();
    Builder builder;
    if (raw.isArray()) {
      builder = items -> array(raw, items);
    } else if (raw == EnumSet.class || raw == EnumMap.class) {
      builder = items -> ofEnums(type, items);
    } else {
      builder = BUILDERS.get(shapes.isForState() ? MUTABLE.getOrDefault(raw, raw) : raw);
    }
    if (builder == null) {
      return null;
    }
    Shape key = Map.class.isAssignableFrom(raw) ? shapes.of(type.argument(0)) : null;
    return new ContainerShape(raw, builder, key, shapes.of(type.arguments().getLast()));
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    if (losesItsOrder(value)) {
      throw new Misfit("a comparator cannot travel; declare a SequencedSet or SequencedMap");
    }
    budget.spendContainer(value, type);
    out.writeStartArray();
    if (key != null) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        budget.spendElement();
        key.writeNullable(entry.getKey(), out, budget);
        element.writeNullable(entry.getValue(), out, budget);
      }
    } else if (value instanceof Collection<?> items) {
      for (Object item : items) {
        budget.spendElement();
        element.writeNullable(item, out, budget);
      }
    } else {
      for (int i = 0, length = Array.getLength(value); i < length; i++) {
        budget.spendElement();
        element.writeNullable(Array.get(value, i), out, budget);
      }
    }
    out.writeEndArray();
  }

  @Override
  Object read(JsonParser in, Budget budget) throws IOException {
    expect(in, JsonToken.START_ARRAY);
    // Grown by what really arrives, never sized by a length that the payload claims.
    List<@Nullable Object> items = new ArrayList<>();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      budget.spendElement();
      if (key != null) {
        items.add(key.readNullable(in, budget));
        in.nextToken();
      }
      items.add(element.readNullable(in, budget));
    }
    return builder.apply(items);
  }

  @Override
  String kind() {
    if (key != null) {
      return "map";
    }
    return Set.class.isAssignableFrom(type) ? "set" : "list";
  }

  @Override
  List<Part> parts() {
    Part elements = new Part("[]", element);
    return key == null ? List.of(elements) : List.of(new Part("{key}", key), elements);
  }

  private boolean losesItsOrder(Object value) {
    return (type == PriorityQueue.class && ((PriorityQueue<?>) value).comparator() != null)
        || (SortedSet.class.isAssignableFrom(type) && ((SortedSet<?>) value).comparator() != null)
        || (SortedMap.class.isAssignableFrom(type)
            && ((SortedMap<?, ?>) value).comparator() != null);
  }

  @SuppressWarnings("JdkObsolete") // A field may declare a LinkedList.
  private static Map<Class<?>, Builder> builders() {
    Map<Class<?>, Builder> all = new HashMap<>();
    add(
        all,
        Collections::unmodifiableList,
        List.class,
        Collection.class,
        SequencedCollection.class);
    add(all, items -> items, ArrayList.class);
    add(all, LinkedList::new, LinkedList.class);
    add(all, PriorityQueue::new, PriorityQueue.class);
    add(all, ArrayDeque::new, Queue.class, Deque.class, ArrayDeque.class);
    add(
        all,
        items -> Collections.unmodifiableSequencedSet(new LinkedHashSet<>(items)),
        Set.class,
        SequencedSet.class);
    add(
        all,
        items -> Collections.unmodifiableNavigableSet(new TreeSet<>(items)),
        SortedSet.class,
        NavigableSet.class);
    add(all, LinkedHashSet::new, HashSet.class, LinkedHashSet.class);
    add(all, TreeSet::new, TreeSet.class);
    add(
        all,
        items -> Collections.unmodifiableSequencedMap(fill(new LinkedHashMap<>(), items)),
        Map.class,
        SequencedMap.class);
    add(
        all,
        items -> Collections.unmodifiableNavigableMap(fill(new TreeMap<>(), items)),
        SortedMap.class,
        NavigableMap.class);
    add(all, items -> fill(new LinkedHashMap<>(), items), HashMap.class, LinkedHashMap.class);
    add(all, items -> fill(new TreeMap<>(), items), TreeMap.class);
    return Map.copyOf(all);
  }

  private static void add(Map<Class<?>, Builder> all, Builder builder, Class<?>... types) {
    for (Class<?> type : types) {
      all.put(type, builder);
    }
  }

  private static <M extends Map<Object, Object>> M fill(M map, List<@Nullable Object> items) {
    for (int i = 0; i < items.size(); i += 2) {
      map.put(items.get(i), items.get(i + 1));
    }
    return map;
  }

  @SuppressWarnings("unchecked") // The declared argument of both is an enum.
  private static <E extends Enum<E>> Object ofEnums(Declared type, List<@Nullable Object> items) {
    Class<E> constants = (Class<E>) type.argument(0).raw();
    if (type.raw() == EnumMap.class) {
      return fill((Map<Object, Object>) (Map<?, ?>) new EnumMap<E, Object>(constants), items);
    }
    EnumSet<E> set = EnumSet.noneOf(constants);
    items.forEach(item -> set.add(constants.cast(item)));
    return set;
  }

  private static Object array(Class<?> type, List<@Nullable Object> items) {
    Object array = Array.newInstance(type.getComponentType(), items.size());
    for (int i = 0; i < items.size(); i++) {
      Array.set(array, i, items.get(i));
    }
    return array;
  }
}
