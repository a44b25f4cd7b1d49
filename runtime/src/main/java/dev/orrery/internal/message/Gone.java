package dev.orrery.internal.message;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.mailbox.Envelope;
import java.util.function.Consumer;

/** The handle of a service that stopped on this node before its address came back to it. */
public final class Gone<M> extends AddressedTarget<M> {
  public Gone(Post post, Address address, Class<M> protocol) {
    super(post, address, protocol);
  }

  @Override
  public void deliver(Envelope envelope) {
    refuse(envelope, Reason.STOPPED, this + " has stopped");
  }

  @Override
  public Registration watch(Consumer<Reason> watcher) {
    return Watchers.alreadyStopped(watcher);
  }
}
