package dev.orrery.examples.node;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;

/** Asks a plain service, of which each node has one, for the name of its node. */
record Greeter(Reply<String> reply) {
  static final Key<Greeter> ALL = Key.of("greeters", Greeter.class);

  static Key<Greeter> on(String node) {
    return Key.of("greeter@" + node, Greeter.class);
  }

  static final class Host implements Service<Greeter> {
    @Override
    public void receive(ServiceContext<Greeter> context, Greeter message) {
      message.reply().complete(context.node().name());
    }
  }
}
