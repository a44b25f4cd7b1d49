package com.example;

import dev.orrery.Key;
import dev.orrery.Reply;
import java.util.function.Function;

/** What a greeter understands. */
public sealed interface Greeter {
  Key<Greeter> TYPE = Key.of("greeter", Greeter.class);

  record Greet(Reply<String> reply) implements Greeter {}

  record Forget() implements Greeter {}

  static Function<Reply<String>, Greeter> greet() {
    return Greet::new;
  }
}
