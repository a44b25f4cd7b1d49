package dev.orrery.cluster.testkit;

import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.cluster.Cluster;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;

/** A durable entity that adds up what it is given. */
public sealed interface Counter {
  Key<Counter> KEY = Key.of("counter", Counter.class);
  DurableType<Counter, Added, Sum> TYPE = DurableType.of(KEY, Added.class, Sum.class);

  record Add(long amount, Reply<Long> reply) implements Counter {}

  record Total(Reply<Long> reply) implements Counter {}

  /** Answers with the name of its member. */
  record Where(Reply<String> reply) implements Counter {}

  record Added(long amount) {}

  record Sum(long total) {}

  static void host(TestMember member) {
    member.entities(
        KEY, id -> member.journal().spec(TYPE, id, Adding::new), Hosting.anywhere().shards(8));
  }

  static Handle<Counter> on(Cluster member, String id) {
    return member.node().entities(KEY).get(id);
  }

  final class Adding implements DurableService<Counter, Added, Sum> {
    @Override
    public Sum initial() {
      return new Sum(0);
    }

    @Override
    public Sum apply(Sum sum, Added event) {
      return new Sum(sum.total() + event.amount());
    }

    @Override
    public void receive(DurableContext<Counter, Added, Sum> context, Counter message) {
      switch (message) {
        case Add add -> add.reply().complete(context.persist(new Added(add.amount())).total());
        case Total total -> total.reply().complete(context.state().total());
        case Where where -> where.reply().complete(context.node().name());
      }
    }
  }
}
