package dev.orrery.internal.message;

import dev.orrery.Handle;
import dev.orrery.internal.address.Address;

/** Turns an address back into a handle. For any thread; it runs no user code. */
public interface Handles {
  /**
   * The handle for an address.
   *
   * @throws IllegalArgumentException if that is a service of this node with another protocol
   */
  <M> Handle<M> resolve(Address address, Class<M> protocol);
}
