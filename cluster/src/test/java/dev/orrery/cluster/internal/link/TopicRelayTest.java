package dev.orrery.cluster.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.cluster.internal.directory.Directory;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.node.LocalNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A node whose link goes on taking a topic's messages while its services get no turn. */
class TopicRelayTest {
  private static final int PAGE_BYTES = 50_000;
  private static final Key<Page> PAGES = Key.of("pages", Page.class);

  @SuppressWarnings("ArrayRecordComponent")
  record Page(int number, byte[] content) {}

  private final Pair pair = new Pair("test", "test");
  private final Queue<Runnable> turns = new ArrayDeque<>();
  private final LocalNode publisher = runtime(pair.a, pair.a.links);
  private final LocalNode behind = runtime(pair.b, turns::add);

  @Test
  void whatWaitsForTheSubscribersIsBoundedInBytesAndTheRestIsReported() {
    List<Integer> read = new ArrayList<>();
    behind
        .topic(PAGES)
        .subscribe(behind.spawn(Page.class, () -> (context, page) -> read.add(page.number())));
    pair.meet();
    long budget = behind.budget().limit();
    Budget.Account links = behind.budget().of(Budget.Use.LINKS);
    int published = (int) (budget / 2 / PAGE_BYTES);

    for (int number = 0; number < published; number++) {
      publisher.topic(PAGES).publish(new Page(number, new byte[PAGE_BYTES]));
      pair.settle();
    }
    assertThat(links.used()).isBetween(budget / 4, budget / 3);
    while (!turns.isEmpty()) {
      turns.remove().run();
    }

    int refused = (int) behind.deadLetters().count(Reason.BUFFER_FULL);
    assertThat(read).isEqualTo(IntStream.range(0, published - refused).boxed().toList());
    assertThat(links.used()).isZero();
  }

  private LocalNode runtime(Pair.Side side, Executor executor) {
    Directory directory = new Directory(side.links);
    LocalNode node =
        LocalNode.simulated(
            ConfigFactory.parseString("orrery.node.buffer-percent = 1"),
            side.profile.id(),
            () -> pair.nowNanos,
            executor,
            directory);
    directory.attach(node.inbound());
    return node;
  }
}
