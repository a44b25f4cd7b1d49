package dev.orrery.internal.message;

import dev.orrery.internal.address.Address;

/** A target that keeps its address, and is equal and printed by it. */
public abstract class AddressedTarget<M> implements Target<M> {
  private final Messaging messaging;
  private final Address address;
  private final Class<M> protocol;

  protected AddressedTarget(Messaging messaging, Address address, Class<M> protocol) {
    this.messaging = messaging;
    this.address = address;
    this.protocol = protocol;
  }

  @Override
  public final Messaging messaging() {
    return messaging;
  }

  @Override
  public final Address address() {
    return address;
  }

  @Override
  public final Class<M> protocol() {
    return protocol;
  }

  @Override
  public final boolean equals(Object other) {
    return other instanceof Target<?> target && address.equals(target.address());
  }

  @Override
  public final int hashCode() {
    return address.hashCode();
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
