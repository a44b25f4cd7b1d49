package dev.orrery.internal.channel;

import dev.orrery.Dispatcher;
import dev.orrery.Key;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.dispatch.Runners;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.registry.Registry;
import java.util.function.Consumer;

/** Opens a node's channels, and makes their readers. For any thread. */
public final class Channels {
  private final Messaging messaging;
  private final Registry registry;
  private final Names names;
  private final Runners runners;
  private final UserCode userCode;
  private final LogLimit logLimit;

  public Channels(
      Messaging messaging,
      Registry registry,
      Names names,
      Runners runners,
      UserCode userCode,
      LogLimit logLimit) {
    this.messaging = messaging;
    this.registry = registry;
    this.names = names;
    this.runners = runners;
    this.userCode = userCode;
    this.logLimit = logLimit;
  }

  public <M> LocalChannel<M> open(Key<M> key, int capacity) {
    if (capacity < 1) {
      throw new IllegalArgumentException("A channel's capacity must be 1 or more, not " + capacity);
    }
    Registry.Slot slot = registry.reserve();
    LocalChannel<M> channel = new LocalChannel<>(messaging, key, capacity, slot, names, this);
    slot.put(channel);
    try {
      names.claim(key.name(), (Address.Fixed) channel.address());
    } catch (IllegalStateException taken) {
      slot.remove();
      throw taken;
    }
    return channel;
  }

  <M> Reader<M> newReader(LocalChannel<M> of, Dispatcher dispatcher, Consumer<? super M> handler) {
    return new Reader<>(of, runners.acquire(dispatcher), handler, userCode, logLimit);
  }
}
