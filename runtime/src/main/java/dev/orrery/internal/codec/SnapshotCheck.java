package dev.orrery.internal.codec;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Refuses a state that would behave differently once it is read back. A snapshot holds only the
 * declared types and their contents, so it loses which class a container had, and that two fields
 * held the same one. Without a snapshot the events are replayed, which loses neither.
 */
final class SnapshotCheck {
  /** Each puts what is added later in a place of its own choice. */
  private static final List<Class<?>> SELF_ORDERING =
      List.of(SortedMap.class, SortedSet.class, EnumMap.class, EnumSet.class, PriorityQueue.class);

  private static final List<Class<?>> MUTABLE =
      List.of(
          ArrayList.class,
          LinkedList.class,
          ArrayDeque.class,
          PriorityQueue.class,
          HashSet.class,
          TreeSet.class,
          EnumSet.class,
          HashMap.class,
          TreeMap.class,
          EnumMap.class,
          BitSet.class,
          Date.class);

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  void check(Object container, Class<?> declared) throws Misfit {
    for (Class<?> kind : SELF_ORDERING) {
      if (kind.isInstance(container) && !kind.isAssignableFrom(declared)) {
        throw new Misfit(
            "it holds a %s, and would come back as a plain %s that keeps no such order; declare it as %1$s"
                .formatted(kind.getSimpleName(), declared.getSimpleName()));
      }
    }
    if (container instanceof IdentityHashMap
        || (container instanceof LinkedHashMap<?, ?> map && hasOwnRules(map))) {
      throw new Misfit(
          "its map has rules of its own for keys, order or eviction; use a plain one, and keep the rules in apply");
    }
    if (isMutable(container) && !seen.add(container)) {
      throw new Misfit(
          "the same %s is in two places, and would come back as two; keep it in one, or copy it"
              .formatted(container.getClass().getSimpleName()));
    }
  }

  private static boolean isMutable(Object container) {
    return container.getClass().isArray()
        ? Array.getLength(container) > 0
        : MUTABLE.stream().anyMatch(kind -> kind.isInstance(container));
  }

  /** Only a trial on a clone shows whether a map is in the order of access. */
  @SuppressWarnings({"unchecked", "NonApiType"}) // The clone is emptied, and never seen again.
  private static boolean hasOwnRules(LinkedHashMap<?, ?> map) {
    if (map.getClass() != LinkedHashMap.class) {
      return true;
    }
    LinkedHashMap<Object, Object> trial = (LinkedHashMap<Object, Object>) map.clone();
    trial.clear();
    List.of(1, 2, 1).forEach(key -> trial.put(key, key));
    return trial.firstEntry().getKey().equals(2);
  }
}
