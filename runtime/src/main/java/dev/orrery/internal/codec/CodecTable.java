package dev.orrery.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.orrery.Codec;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The codecs that a node or a journal was given, and the rule that the most specific one wins. It
 * grows only with the application's classes. Thread-safe.
 */
public final class CodecTable {
  /** The shapes that were settled with this table, by {@link JsonType}. */
  final Map<Object, Shape> stored = new ConcurrentHashMap<>();

  private volatile @Nullable CodecTable fallback;

  // Guarded by this.
  private final Map<Class<?>, BytesShape> exact = new LinkedHashMap<>();
  private final Map<Class<?>, Function<Class<?>, BytesShape>> families = new LinkedHashMap<>();
  private final Set<Class<?>> usedAsProtocol = new HashSet<>();
  private final Set<Class<?>> usedAsPart = new HashSet<>();

  /**
   * Replaces the encoding of a type: as a protocol, narrowed or not, and as a field or variant.
   *
   * @throws IllegalStateException if it has already been encoded or decoded
   */
  public synchronized <M> void register(Class<M> type, Codec<M> codec) {
    requireNonNull(codec, "codec");
    requireUnused(
        Stream.concat(
            usedAsPart.stream().filter(type::equals),
            usedAsProtocol.stream().filter(type::isAssignableFrom)));
    exact.put(type, BytesShape.custom(type, codec));
  }

  /**
   * Replaces the encoding of each declared class below the base.
   *
   * @throws IllegalStateException if one of them has already been encoded or decoded
   */
  @SuppressWarnings("unchecked") // The function is asked for the codec of that very class.
  public synchronized <B> void registerFamily(
      Class<B> base, Function<Class<? extends B>, Codec<? extends B>> codecs) {
    requireNonNull(codecs, "codecs");
    requireUnused(
        usedAsPart.stream().filter(used -> covers(base, used) && !exact.containsKey(used)));
    families.put(
        base,
        type ->
            BytesShape.custom(
                (Class<B>) type,
                (Codec<B>) requireNonNull(codecs.apply(type.asSubclass(base)), "it gave null")));
  }

  /** Also uses the other's codecs, for the classes that have none here. */
  public void fallBackOn(CodecTable other) {
    fallback = other;
  }

  /** The codec of a declared class: its own, or else that of its nearest family. */
  synchronized @Nullable BytesShape find(Class<?> type) throws Misfit {
    BytesShape own = exact.get(type);
    if (own != null) {
      return own;
    }
    Class<?> base = familyOf(type);
    if (base == null) {
      CodecTable other = fallback;
      return other == null ? null : other.find(type);
    }
    try {
      return requireNonNull(families.get(base)).apply(type);
    } catch (RuntimeException | LinkageError e) {
      throw Misfit.of(
          "the family of %s has no codec for %s"
              .formatted(Names.inSource(base), Names.inSource(type)),
          e);
    }
  }

  /** The type that a protocol is encoded as: the nearest that has a codec, or else itself. */
  synchronized Declared encodedAs(Declared protocol) {
    Class<?> raw = protocol.raw();
    Class<?> nearest =
        nearest(exact.keySet().stream().filter(t -> t.isAssignableFrom(raw)).toList());
    Class<?> family = familyOf(raw);
    boolean familyIsNearer =
        nearest != null && family != null && nearest != family && nearest.isAssignableFrom(family);
    return nearest == null || familyIsNearer ? protocol : Declared.of(nearest);
  }

  /** The codec with this wire name, if a sender may have declared its type for this protocol. */
  synchronized @Nullable BytesShape relativeOf(Class<?> protocol, String name) {
    for (Map.Entry<Class<?>, BytesShape> entry : exact.entrySet()) {
      Class<?> type = entry.getKey();
      if ((type.isAssignableFrom(protocol) || protocol.isAssignableFrom(type))
          && Names.of(type, entry.getValue()).equals(name)) {
        return entry.getValue();
      }
    }
    return null;
  }

  synchronized void usedAsProtocol(Class<?> protocol) {
    usedAsProtocol.add(protocol);
  }

  synchronized void usedAsParts(Collection<Class<?>> parts) {
    usedAsPart.addAll(parts);
    CodecTable other = fallback;
    if (other != null) {
      other.usedAsParts(parts);
    }
  }

  private @Nullable Class<?> familyOf(Class<?> type) {
    return nearest(families.keySet().stream().filter(base -> covers(base, type)).toList());
  }

  /** A sealed type stays a choice among its variants, so that no codec has to pick a class. */
  private static boolean covers(Class<?> base, Class<?> type) {
    return base.isAssignableFrom(type)
        && !Layout.isJdk(type)
        && !type.isArray()
        && !Sealed.is(type);
  }

  /** Of several that are not related, the first that was registered. */
  private static @Nullable Class<?> nearest(Collection<Class<?>> supertypes) {
    Class<?> nearest = null;
    for (Class<?> type : supertypes) {
      if (nearest == null || nearest.isAssignableFrom(type)) {
        nearest = type;
      }
    }
    return nearest;
  }

  private static void requireUnused(Stream<Class<?>> used) {
    used.findFirst()
        .ifPresent(
            type -> {
              throw new IllegalStateException(
                  Names.inSource(type)
                      + " has already been encoded or decoded; register its codec before its first use");
            });
  }
}
