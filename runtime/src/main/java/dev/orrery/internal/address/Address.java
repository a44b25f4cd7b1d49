package dev.orrery.internal.address;

import java.nio.ByteBuffer;

/** What a handle means. Two handles are equal when their addresses are. */
public sealed interface Address {
  /** One service, adapter or channel, for ever. */
  record Fixed(NodeId node, long id) implements Address {
    @Override
    public String toString() {
      return node + "/" + id;
    }
  }

  /** Whoever holds a name. */
  record Name(String name) implements Address {
    @Override
    public String toString() {
      return "name:" + name;
    }
  }

  /** An entity, wherever its shard is. */
  record Entity(String type, String id) implements Address {
    public Entity {
      Text.requireWhole("An entity's id", id);
    }

    @Override
    public String toString() {
      return "entity:" + type + "/" + id;
    }
  }

  /** The members of a group, in turn. */
  record AnyMember(String group) implements Address {
    @Override
    public String toString() {
      return "group:" + group;
    }
  }

  /** The member of a group that a key hashes to. */
  record KeyedMember(String group, String key) implements Address {
    public KeyedMember {
      Text.requireWhole("A group's key", key);
    }

    @Override
    public String toString() {
      return "group:" + group + "/" + key;
    }
  }

  default Bytes writeTo(Bytes out) {
    return switch (this) {
      case Fixed(NodeId node, long id) -> node.writeTo(out.putByte(1)).putLong(id);
      case Name(String name) -> out.putByte(2).putText(name);
      case Entity(String type, String id) -> out.putByte(3).putText(type).putText(id);
      case AnyMember(String group) -> out.putByte(4).putText(group);
      case KeyedMember(String group, String key) -> out.putByte(5).putText(group).putText(key);
    };
  }

  static Address read(ByteBuffer in) {
    byte kind = in.get();
    return switch (kind) {
      case 1 -> new Fixed(NodeId.read(in), in.getLong());
      case 2 -> new Name(Bytes.text(in));
      case 3 -> new Entity(Bytes.text(in), Bytes.text(in));
      case 4 -> new AnyMember(Bytes.text(in));
      case 5 -> new KeyedMember(Bytes.text(in), Bytes.text(in));
      default -> throw new IllegalArgumentException("Unknown kind of address: " + kind);
    };
  }
}
