package dev.orrery.examples.demo;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import java.util.function.Function;

/** Answers a greeting, and says which process it runs in. */
final class Greeter implements Service<Greeter.Hello> {
  record Hello(String from, Reply<Greeting> reply) {}

  record Greeting(String text, long process) {}

  static Key<Hello> on(String planet) {
    return Key.of(planet + "-greeter", Hello.class);
  }

  static Function<Reply<Greeting>, Hello> hello(String from) {
    return reply -> new Hello(from, reply);
  }

  @Override
  public void receive(ServiceContext<Hello> context, Hello hello) {
    String text = "Hello " + hello.from() + ", this is " + context.node().name();
    hello.reply().complete(new Greeting(text, ProcessHandle.current().pid()));
  }
}
