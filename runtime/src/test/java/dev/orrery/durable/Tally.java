package dev.orrery.durable;

import dev.orrery.Key;
import dev.orrery.Reply;
import java.util.Arrays;
import java.util.function.Function;

/** A durable sum, which does whatever a test sends it. */
record Tally(Script script, Reply<Long> reply) {
  static final Key<Tally> KEY = Key.of("tally", Tally.class);
  static final DurableType<Tally, Event, Sum> TYPE = DurableType.of(KEY, Event.class, Sum.class);

  sealed interface Event {}

  record Added(long amount) implements Event {}

  record Noted(String text) implements Event {}

  record Sum(long total) {}

  interface Script {
    long run(DurableContext<Tally, Event, Sum> context) throws Exception;
  }

  static Function<Reply<Long>, Tally> run(Script script) {
    return reply -> new Tally(script, reply);
  }

  static Function<Reply<Long>, Tally> add(long... amounts) {
    return run(c -> c.persistAll(Arrays.stream(amounts).mapToObj(Added::new).toList()).total());
  }

  static Function<Reply<Long>, Tally> total() {
    return run(context -> context.state().total());
  }

  static Function<Reply<Long>, Tally> erase() {
    return run(context -> context.commit(Changes::erase).total());
  }

  static class Service implements DurableService<Tally, Event, Sum> {
    @Override
    public Sum initial() {
      return new Sum(0);
    }

    @Override
    public Sum apply(Sum sum, Event event) {
      return event instanceof Added(long amount) ? new Sum(Math.addExact(sum.total, amount)) : sum;
    }

    @Override
    public void receive(DurableContext<Tally, Event, Sum> context, Tally message) throws Exception {
      long answer = message.script.run(context);
      if (message.reply != null) {
        message.reply.complete(answer);
      }
    }
  }
}
