package dev.orrery.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.StreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.random.RandomGenerator;

/**
 * Entities write streams, and a member of a group on any node reads each: to its end, or part of
 * the way, quickly or slowly. A reader must see a prefix, and an end only after the whole; and no
 * loop may wait for ever.
 */
final class Streaming implements Scenario {
  private static final Key<Open> WRITERS = Key.of("writers", Open.class);
  private static final Key<Read> READERS = Key.of("readers", Read.class);

  record Open(int length, int bytes, Reply<Flow.Publisher<Item>> reply) {}

  record Read(Flow.Publisher<Item> items, int length) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Item(int number, byte[] filler) {}

  /** The process of each loop that has begun and not ended. */
  private final List<SimMember> loops = new ArrayList<>();

  int whole;
  int failed;

  @Override
  public void started(SimMember member) {
    Spec<Open> writer =
        Spec.<Open>of(Open.class, () -> (context, open) -> write(member, context, open))
            .on(Dispatcher.sequential());
    member.entities(
        WRITERS, id -> writer, Hosting.anywhere().shards(2).passivation(Duration.ofSeconds(1)));
    Spec<Read> reader =
        Spec.<Read>of(Read.class, () -> (context, read) -> read(member, context, read))
            .on(Dispatcher.reentrant());
    member.node().group(READERS).join(member.node().spawn(reader));
  }

  @Override
  public void step(SimMember member) {
    RandomGenerator random = member.machine().random();
    if (random.nextInt(20) == 0) {
      Node node = member.node();
      int length = random.nextInt(30);
      int bytes = random.nextInt(3_000);
      var unused =
          node.entities(WRITERS)
              .get("writer-" + random.nextInt(8))
              .<Flow.Publisher<Item>>ask(reply -> new Open(length, bytes, reply))
              .thenAccept(items -> node.group(READERS).tell(new Read(items, length)));
    }
  }

  @Override
  public void check(Simulation simulation) {
    for (int look = 0; look < 50 && !isQuiet(simulation); look++) {
      simulation.advance(Duration.ofMillis(200));
    }
    assertThat(loops).as("loops that still wait").noneMatch(SimMember::isAlive);
    for (SimMember member : simulation.living()) {
      assertThat(member.node().remoting().entries()).as("entries of %s", member).isZero();
    }
  }

  private boolean isQuiet(Simulation simulation) {
    return loops.stream().noneMatch(SimMember::isAlive)
        && simulation.living().stream().allMatch(member -> member.node().remoting().entries() == 0);
  }

  private void write(SimMember member, ServiceContext<Open> context, Open open) {
    open.reply.complete(
        context.writeStream(
            out -> {
              loops.add(member);
              try {
                for (int i = 0; i < open.length; i++) {
                  out.accept(new Item(i, new byte[open.bytes]));
                }
              } finally {
                loops.remove(member);
              }
            }));
  }

  private void read(SimMember member, ServiceContext<Read> context, Read read) {
    RandomGenerator random = member.machine().random();
    int leaveAt = random.nextInt(120);
    Duration pause = Duration.ofMillis(random.nextInt(60));
    int next = 0;
    loops.add(member);
    try (StreamReader<Item> items = context.readStream(read.items)) {
      for (Item item : items) {
        if (item.number != next++) {
          member.simulation().broken("item " + item.number + " came as number " + (next - 1));
        }
        if (next == leaveAt) {
          return;
        }
        context.sleep(pause);
      }
      if (next != read.length) {
        member.simulation().broken("a stream of " + read.length + " completed after " + next);
      }
      whole++;
    } catch (CallException e) {
      failed++;
    } finally {
      loops.remove(member);
    }
  }
}
