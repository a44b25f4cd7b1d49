package dev.orrery.cluster.internal.placement;

import dev.orrery.Hosting;
import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Flush;
import dev.orrery.cluster.internal.placement.Message.Marker;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.cluster.internal.placement.Message.Vote;
import dev.orrery.internal.address.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The bytes of a {@link Message}: its kind, then its fields in order. A list is a count and the
 * items. Units are a list of families, each with a bit per shard. Bytes after the last field are
 * ignored, so a later release can add fields.
 */
final class Wire {
  private static final int OFFER = 1;
  private static final int ASK = 2;
  private static final int VOTE = 3;
  private static final int FLUSH = 4;
  private static final int MARKER = 5;

  private Wire() {}

  static byte[] write(Message message) {
    Bytes out = new Bytes();
    switch (message) {
      case Offer offer -> {
        putList(out.putByte(OFFER), offer.terms().voters(), out::putText);
        out.putLong(offer.terms().leaseNanos()).putInt(offer.seat());
        out.putByte(offer.awake() ? 1 : 0).putByte(offer.able() ? 1 : 0);
        putList(out, offer.families(), family -> putFamily(out, family));
        putUnits(out, offer.held());
      }
      case Ask(long round, List<Unit> units) -> putUnits(out.putByte(ASK).putLong(round), units);
      case Vote(long round, List<Unit> units) -> putUnits(out.putByte(VOTE).putLong(round), units);
      case Flush(long id) -> out.putByte(FLUSH).putLong(id);
      case Marker(long id) -> out.putByte(MARKER).putLong(id);
    }
    return out.toArray();
  }

  /** Throws a {@link RuntimeException} if the bytes are not a message. */
  static Message read(ByteBuffer in) {
    byte kind = in.get();
    return switch (kind) {
      case OFFER -> offer(in);
      case ASK -> new Ask(in.getLong(), units(in));
      case VOTE -> new Vote(in.getLong(), units(in));
      case FLUSH -> new Flush(in.getLong());
      case MARKER -> new Marker(in.getLong());
      default -> throw new IllegalArgumentException("Unknown kind of placement message: " + kind);
    };
  }

  private static Offer offer(ByteBuffer in) {
    Terms terms = new Terms(list(in, () -> Bytes.text(in)), in.getLong());
    int seat = in.getInt();
    if (seat < Terms.NO_SEAT || seat >= terms.voters().size()) {
      throw new IllegalArgumentException("There is no seat " + seat + " among " + terms);
    }
    return new Offer(
        terms, seat, in.get() != 0, in.get() != 0, list(in, () -> family(in)), units(in));
  }

  /** The most bytes that a family adds to an ask. */
  static int askBytes(Family family) {
    return putUnits(new Bytes(), family.units()).toArray().length;
  }

  private static void putFamily(Bytes out, Family family) {
    out.putText(family.name()).putInt(family.shards());
  }

  private static Family family(ByteBuffer in) {
    Family family = new Family(Bytes.text(in), in.getInt());
    if (family.shards() < 0 || family.shards() > Hosting.MAX_SHARDS) {
      throw new IllegalArgumentException("No type has " + family.shards() + " shards");
    }
    return family;
  }

  private static Bytes putUnits(Bytes out, List<Unit> units) {
    Map<Family, BitSet> shards = new LinkedHashMap<>();
    for (Unit unit : units) {
      shards.computeIfAbsent(unit.family(), first -> new BitSet()).set(unit.shard());
    }
    out.putInt(shards.size());
    shards.forEach(
        (family, bits) -> {
          putFamily(out, family);
          putList(out, Arrays.stream(bits.toLongArray()).boxed().toList(), out::putLong);
        });
    return out;
  }

  private static List<Unit> units(ByteBuffer in) {
    return list(in, () -> unitsOf(family(in), in)).stream().flatMap(List::stream).toList();
  }

  private static List<Unit> unitsOf(Family family, ByteBuffer in) {
    long[] words = list(in, in::getLong).stream().mapToLong(Long::longValue).toArray();
    BitSet shards = BitSet.valueOf(words).get(0, family.size());
    return shards.stream().mapToObj(shard -> new Unit(family, shard)).toList();
  }

  private static <T> void putList(Bytes out, List<T> items, Consumer<T> putItem) {
    out.putInt(items.size());
    items.forEach(putItem);
  }

  /** The list grows as items are read, so a false count runs out of bytes and not of memory. */
  private static <T> List<T> list(ByteBuffer in, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      items.add(item.get());
    }
    return items;
  }
}
