package com.example;

import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import java.time.Duration;

/** Greets one name, and counts its greetings until an hour passes without one. */
final class GreeterService implements Service<Greeter> {
  private final String name;
  private int greetings;

  private GreeterService(String name) {
    this.name = name;
  }

  static Spec<Greeter> spec(String name) {
    return Spec.of(Greeter.class, () -> new GreeterService(name));
  }

  @Override
  public void onStart(ServiceContext<Greeter> context) {
    context.whenIdle(Duration.ofHours(1), new Greeter.Forget());
  }

  @Override
  public void receive(ServiceContext<Greeter> context, Greeter message) {
    switch (message) {
      case Greeter.Greet(var reply) -> reply.complete("Hello, " + name + " #" + ++greetings);
      case Greeter.Forget() -> greetings = 0;
    }
  }
}
