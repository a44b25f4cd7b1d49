package dev.orrery.internal.address;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the directory: under this kind and name, messages go to this holder.
 *
 * @param shard which shard of an entity type, else 0
 * @param shards how many shards that type has, else 0
 * @param ballot that under which a singleton or a shard was started, with an arbiter; else 0
 */
public record Listing(
    Kind kind, String name, Address.Fixed holder, int shard, int shards, long ballot) {
  /** Each kind has its own names. */
  public enum Kind {
    NAME(1),
    TOPIC(2),
    GROUP(3),
    SHARD(4);

    private final int code;

    Kind(int code) {
      this.code = code;
    }

    private static Kind of(int code) {
      for (Kind kind : values()) {
        if (kind.code == code) {
          return kind;
        }
      }
      throw new IllegalArgumentException("Unknown kind of listing: " + code);
    }
  }

  public Listing(Kind kind, String name, Address.Fixed holder) {
    this(kind, name, holder, 0, 0, 0);
  }

  /** As a peer that knows no ballots is told it. */
  public Listing withoutBallot() {
    return new Listing(kind, name, holder, shard, shards, 0);
  }

  /** For people: where a message to the holder was going, with the entity's id if it had one. */
  public String labelFor(@Nullable String id) {
    return name + (id == null ? "" : "/" + id) + " (on " + holder.node() + ")";
  }

  public Bytes writeTo(Bytes out) {
    holder.node().writeTo(out.putByte(kind.code).putText(name));
    out.putLong(holder.id()).putInt(shard).putInt(shards);
    return ballot == 0 ? out : out.putLong(ballot);
  }

  public static Listing read(ByteBuffer in) {
    return new Listing(
        Kind.of(in.get()),
        Bytes.text(in),
        new Address.Fixed(NodeId.read(in), in.getLong()),
        in.getInt(),
        in.getInt(),
        in.remaining() >= Long.BYTES ? in.getLong() : 0);
  }
}
