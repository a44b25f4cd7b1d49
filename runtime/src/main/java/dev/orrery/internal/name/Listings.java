package dev.orrery.internal.name;

import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.network.Network;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Passes each change of the directory, this node's or a peer's, to the table for its kind. Of the
 * listings that have a ballot, a table sees only the highest for each singleton or shard: a holder
 * that was replaced never comes back.
 */
public final class Listings {
  /** Keeps the listings of one kind. Any thread calls it, a link's too, so it never blocks. */
  public interface Table {
    void add(Listing listing);

    void remove(Listing listing);
  }

  private record Unit(Listing.Kind kind, String name, int shard, int shards) {
    Unit(Listing listing) {
      this(listing.kind(), listing.name(), listing.shard(), listing.shards());
    }
  }

  /** Only the link's thread changes it, since only placement lists with a ballot. */
  private final Map<Unit, Listing> highest = new ConcurrentHashMap<>();

  private final Map<Listing.Kind, Table> tables = new ConcurrentHashMap<>();
  private final Network network;
  private final Function<Listing, Destination> holders;
  private final Consumer<Address.Fixed> replaced;

  /** Tells {@code replaced} of each holder that a higher ballot has put out of the tables. */
  public Listings(
      Network network, Function<Listing, Destination> holders, Consumer<Address.Fixed> replaced) {
    this.replaced = replaced;
    this.network = network;
    this.holders = holders;
  }

  public void keep(Listing.Kind kind, Table table) {
    tables.put(kind, table);
  }

  /** The way to a listing's holder, on this node or another. */
  public Destination holderOf(Listing listing) {
    return holders.apply(listing);
  }

  /** Adds a listing of this node's, and tells the peers. */
  public void announce(Listing listing) {
    announced(listing);
    network.announce(listing);
  }

  /** Takes back a listing of this node's. No local sender uses it once this returns. */
  public void withdraw(Listing listing) {
    withdrawn(listing);
    network.withdraw(listing);
  }

  /** Takes back a listing of this node's from the peers. Local senders go on using it. */
  public void withdrawFromPeers(Listing listing) {
    network.withdraw(listing);
  }

  public void announced(Listing listing) {
    Table table = tables.get(listing.kind());
    if (table == null) {
      return;
    }
    if (listing.ballot() == 0) {
      table.add(listing);
      return;
    }
    Listing rival = highest.get(new Unit(listing));
    if (rival == null || rival.ballot() < listing.ballot()) {
      highest.put(new Unit(listing), listing);
      table.add(listing);
      if (rival != null) {
        table.remove(rival);
        replaced.accept(rival.holder());
      }
    }
  }

  public void withdrawn(Listing listing) {
    Table table = tables.get(listing.kind());
    if (table != null && (listing.ballot() == 0 || highest.remove(new Unit(listing), listing))) {
      table.remove(listing);
    }
  }
}
