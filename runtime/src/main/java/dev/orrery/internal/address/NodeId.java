package dev.orrery.internal.address;

import java.nio.ByteBuffer;

/** One run of a node. The incarnation is random, so a restarted process is a new node. */
public record NodeId(String name, long incarnation) {
  public NodeId {
    Text.requireWhole("orrery.node.name", name);
  }

  public Bytes writeTo(Bytes out) {
    return out.putText(name).putLong(incarnation);
  }

  public static NodeId read(ByteBuffer in) {
    return new NodeId(Bytes.text(in), in.getLong());
  }

  @Override
  public String toString() {
    return name;
  }
}
