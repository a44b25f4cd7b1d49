package dev.orrery.cluster.internal.placement;

import dev.orrery.Hosting;
import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Message.Flush;
import dev.orrery.cluster.internal.placement.Message.Marker;
import dev.orrery.cluster.internal.placement.Message.News;
import dev.orrery.cluster.internal.placement.Message.Notice;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.cluster.internal.placement.Message.Receipt;
import dev.orrery.cluster.internal.placement.Message.Refusal;
import dev.orrery.cluster.internal.placement.Message.Renewal;
import dev.orrery.cluster.internal.placement.Message.Verdict;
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
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a {@link Message}: its kind, then its fields in order. A list is a count and the
 * items. Units are a list of layouts, each with a bit per shard. Bytes after the last field are
 * ignored, so a later release can add fields.
 */
final class Wire {
  private static final int OFFER = 1;
  private static final int ASK = 2;
  private static final int VOTE = 3;
  private static final int FLUSH = 4;
  private static final int MARKER = 5;
  private static final int NEWS = 6;
  private static final int RENEWAL = 7;
  private static final int VERDICT = 8;
  private static final int NOTICE = 9;
  private static final int RECEIPT = 10;

  private static final int BID_BYTES = Integer.BYTES + Long.BYTES + 1;

  private Wire() {}

  static byte[] write(Message message) {
    Bytes out = new Bytes();
    switch (message) {
      case Offer offer -> {
        putList(out.putByte(OFFER), offer.terms().voters(), out::putText);
        out.putLong(offer.terms().leaseNanos()).putInt(offer.seat());
        out.putByte(offer.awake() ? 1 : 0).putByte(offer.able() ? 1 : 0);
        putList(out, offer.layouts(), layout -> putLayout(out, layout));
        putUnits(out, offer.held());
      }
      case Ask(long round, List<Unit> units) -> putUnits(out.putByte(ASK).putLong(round), units);
      case Vote(long round, List<Unit> units) -> putUnits(out.putByte(VOTE).putLong(round), units);
      case Flush(long id) -> out.putByte(FLUSH).putLong(id);
      case Marker(long id) -> out.putByte(MARKER).putLong(id);
      case News news -> {
        out.putByte(NEWS).putByte(news.awake() ? 1 : 0);
        out.putByte(news.able() ? 1 : 0).putByte(news.leaving() ? 1 : 0);
        putList(out, news.layouts(), layout -> putLayout(out, layout));
        putBids(out, news.held());
      }
      case Renewal renewal -> {
        out.putByte(RENEWAL).putLong(renewal.round());
        out.putLong(renewal.epoch()).putLong(renewal.version());
        out.putLong(renewal.account()).putByte(renewal.settled() ? 1 : 0);
        out.putLong(renewal.quickGrantNanos()).putLong(renewal.slowGrantNanos());
        putBids(out, renewal.bids());
      }
      case Verdict(long round, long version, long account, List<Refusal> refusals) -> {
        out.putByte(VERDICT).putLong(round).putLong(version).putLong(account);
        putList(out, refusals, refusal -> out.putInt(refusal.bid()).putLong(refusal.outbidBy()));
      }
      case Notice(Arbiter.Entry charter) ->
          out.putByte(NOTICE).putLong(charter.version()).putText(charter.text());
      case Receipt(long epoch, long outstandingNanos) ->
          out.putByte(RECEIPT).putLong(epoch).putLong(outstandingNanos);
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
      case NEWS ->
          new News(
              in.get() != 0, in.get() != 0, in.get() != 0, list(in, () -> layout(in)), bids(in));
      case RENEWAL ->
          new Renewal(
              in.getLong(),
              in.getLong(),
              in.getLong(),
              in.getLong(),
              in.get() != 0,
              in.getLong(),
              in.getLong(),
              bids(in));
      case VERDICT ->
          new Verdict(
              in.getLong(),
              in.getLong(),
              in.getLong(),
              list(in, () -> new Refusal(in.getInt(), in.getLong())));
      case NOTICE -> new Notice(new Arbiter.Entry(in.getLong(), Bytes.text(in)));
      case RECEIPT -> new Receipt(in.getLong(), in.getLong());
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
        terms, seat, in.get() != 0, in.get() != 0, list(in, () -> layout(in)), units(in));
  }

  /** The most bytes that a layout adds to an ask. */
  static int askBytes(Layout layout) {
    return putUnits(new Bytes(), layout.units()).toArray().length;
  }

  /** The most bytes that a bid adds after that one. */
  static int bidBytes(Bid bid, @Nullable Bid previous) {
    Layout layout = bid.unit().layout();
    boolean sameRun = previous != null && previous.unit().layout().equals(layout);
    return BID_BYTES + (sameRun ? 0 : 3 * Integer.BYTES + 3 * layout.name().length());
  }

  /** Bids keep their order, in runs that share a layout. */
  private static void putBids(Bytes out, List<Bid> bids) {
    List<List<Bid>> runs = new ArrayList<>();
    for (Bid bid : bids) {
      if (runs.isEmpty() || !runs.getLast().getLast().unit().layout().equals(bid.unit().layout())) {
        runs.add(new ArrayList<>());
      }
      runs.getLast().add(bid);
    }
    out.putInt(runs.size());
    for (List<Bid> run : runs) {
      putLayout(out, run.getFirst().unit().layout());
      putList(
          out,
          run,
          bid -> out.putInt(bid.unit().shard()).putLong(bid.ballot()).putByte(bid.quick() ? 1 : 0));
    }
  }

  private static List<Bid> bids(ByteBuffer in) {
    List<Bid> bids = new ArrayList<>();
    for (int runs = in.getInt(); runs > 0; runs--) {
      Layout layout = layout(in);
      bids.addAll(list(in, () -> bid(layout, in)));
    }
    return bids;
  }

  private static Bid bid(Layout layout, ByteBuffer in) {
    int shard = in.getInt();
    if (shard < 0 || shard >= layout.size()) {
      throw new IllegalArgumentException(layout.name() + " has no shard " + shard);
    }
    return new Bid(new Unit(layout, shard), in.getLong(), in.get() != 0);
  }

  private static void putLayout(Bytes out, Layout layout) {
    out.putText(layout.name()).putInt(layout.shards());
  }

  private static Layout layout(ByteBuffer in) {
    Layout layout = new Layout(Bytes.text(in), in.getInt());
    if (layout.shards() < 0 || layout.shards() > Hosting.MAX_SHARDS) {
      throw new IllegalArgumentException("No type has " + layout.shards() + " shards");
    }
    return layout;
  }

  private static Bytes putUnits(Bytes out, List<Unit> units) {
    Map<Layout, BitSet> shards = new LinkedHashMap<>();
    for (Unit unit : units) {
      shards.computeIfAbsent(unit.layout(), first -> new BitSet()).set(unit.shard());
    }
    out.putInt(shards.size());
    shards.forEach(
        (layout, bits) -> {
          putLayout(out, layout);
          putList(out, Arrays.stream(bits.toLongArray()).boxed().toList(), out::putLong);
        });
    return out;
  }

  private static List<Unit> units(ByteBuffer in) {
    return list(in, () -> unitsOf(layout(in), in)).stream().flatMap(List::stream).toList();
  }

  private static List<Unit> unitsOf(Layout layout, ByteBuffer in) {
    long[] words = list(in, in::getLong).stream().mapToLong(Long::longValue).toArray();
    BitSet shards = BitSet.valueOf(words).get(0, layout.size());
    return shards.stream().mapToObj(shard -> new Unit(layout, shard)).toList();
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
