package dev.orrery.internal.message;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.mailbox.Envelope;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The handle of a service that stopped on this node before its address came back to it. */
public final class Gone<M> extends AddressedTarget<M> {
  public Gone(Messaging messaging, Address address, Class<M> protocol) {
    super(messaging, address, protocol);
  }

  /** It was a shard if the letter has a key. */
  @Override
  public String labelFor(@Nullable String key) {
    return key == null ? label() : "the entity " + key + " (" + this + ")";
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
