package dev.orrery.examples.demo;

import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import java.time.Duration;
import java.util.function.Function;

/** Answers a call when a timer fires. Meanwhile the reply waits in the timer's message. */
final class Alarm implements Service<Alarm.Message> {
  sealed interface Message {}

  record Wake(Duration delay, Reply<Duration> reply) implements Message {}

  record Ring(long setAtNanos, Reply<Duration> reply) implements Message {}

  static Key<Message> on(String planet) {
    return Key.of(planet + "-alarm", Message.class);
  }

  /** The answer is how long the timer really took. */
  static Function<Reply<Duration>, Message> wakeAfter(Duration delay) {
    return reply -> new Wake(delay, reply);
  }

  @Override
  public void receive(ServiceContext<Message> context, Message message) {
    switch (message) {
      case Wake(Duration delay, Reply<Duration> reply) ->
          context.after(delay, new Ring(System.nanoTime(), reply));
      case Ring(long setAtNanos, Reply<Duration> reply) ->
          reply.complete(Duration.ofNanos(System.nanoTime() - setAtNanos));
    }
  }
}
