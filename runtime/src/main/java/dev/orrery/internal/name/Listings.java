package dev.orrery.internal.name;

import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.network.Network;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Passes each change of the directory, this node's or a peer's, to the table for its kind. */
public final class Listings {
  /** Keeps the listings of one kind. Any thread calls it, a link's too, so it never blocks. */
  public interface Table {
    void add(Listing listing);

    void remove(Listing listing);
  }

  private final Map<Listing.Kind, Table> tables = new ConcurrentHashMap<>();
  private final Network network;
  private final Function<Address.Fixed, Destination> holders;

  public Listings(Network network, Function<Address.Fixed, Destination> holders) {
    this.network = network;
    this.holders = holders;
  }

  public void keep(Listing.Kind kind, Table table) {
    tables.put(kind, table);
  }

  /** The way to a listing's holder, on this node or another. */
  public Destination holderOf(Listing listing) {
    return holders.apply(listing.holder());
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

  public void announced(Listing listing) {
    Table table = tables.get(listing.kind());
    if (table != null) {
      table.add(listing);
    }
  }

  public void withdrawn(Listing listing) {
    Table table = tables.get(listing.kind());
    if (table != null) {
      table.remove(listing);
    }
  }
}
