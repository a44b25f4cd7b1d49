package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.settings;
import static dev.orrery.Outcomes.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Services on every dispatcher fail, stash, wait, fork, stop and are stopped while messages pour
 * in. The seed fixes what is sent, and the threads supply the races. {@code -Dturmoil.seeds} runs
 * more.
 */
class TurmoilTest {
  private static final int MESSAGES = 3000;
  private static final Duration NEVER = Duration.ofHours(1);
  private static final Supervision TIRELESS =
      Supervision.restart().backoff(Duration.ZERO, Duration.ZERO).limit(MESSAGES, NEVER);

  private enum Deed {
    NOTHING,
    THROW,
    STASH,
    UNSTASH,
    SLEEP,
    FORK,
    SPAWN
  }

  /** The reply is null unless it was asked. */
  private record Order(int number, Deed deed, Reply<Integer> reply) {}

  private final Queue<Integer> accountedFor = new ConcurrentLinkedQueue<>();
  private final Queue<String> violations = new ConcurrentLinkedQueue<>();
  private final AtomicInteger instances = new AtomicInteger();

  private final class Hand implements Service<Order> {
    private final AtomicBoolean running;
    private final boolean mayWait;
    private final List<Order> stashed = new ArrayList<>();

    Hand(AtomicBoolean running, boolean mayWait) {
      this.running = running;
      this.mayWait = mayWait;
    }

    @Override
    public void onStart(ServiceContext<Order> context) {
      alone(instances::incrementAndGet);
    }

    @Override
    public void receive(ServiceContext<Order> context, Order order) {
      if (order.deed == Deed.STASH && !stashed.contains(order)) {
        stashed.add(order);
        context.stash(order);
        return;
      }
      alone(() -> accountedFor.add(order.number));
      Runnable nap =
          () -> {
            context.sleep(Duration.ofNanos(order.number % 8 == 0 ? 1 : 0));
            alone(() -> {});
          };
      switch (order.deed) {
        case THROW -> throw new ArithmeticException("expected by the test");
        case UNSTASH -> context.unstash();
        case SLEEP -> runIfMayWait(nap);
        case FORK -> runIfMayWait(() -> context.fork(nap));
        case SPAWN ->
            context.spawn(Spec.of(Order.class, () -> new Hand(new AtomicBoolean(), false)));
        case NOTHING, STASH -> {}
      }
      if (order.reply != null) {
        order.reply.complete(order.number);
      }
    }

    @Override
    public void onStop(ServiceContext<Order> context) {
      alone(instances::decrementAndGet);
    }

    private void runIfMayWait(Runnable action) {
      if (mayWait) {
        action.run();
      }
    }

    private void alone(Runnable action) {
      if (running.getAndSet(true)) {
        violations.add("two tasks at once");
      }
      action.run();
      running.set(false);
    }
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("turmoil.seeds", 4));
  }

  private Handle<Order> hire(Node node, Where where) {
    AtomicBoolean running = new AtomicBoolean();
    boolean mayWait = where == Where.SEQUENTIAL || where == Where.REENTRANT;
    return node.spawn(
        Spec.of(Order.class, () -> new Hand(running, mayWait))
            .on(where.on(node))
            .mailbox(64)
            .supervised(TIRELESS));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Timeout(60)
  void everyMessageIsHandledOrReportedOnceAndEveryCallEnds(long seed) {
    List<Deed> deeds = List.of(Deed.values());
    List<Where> places = List.of(Where.values());
    Random random = new Random(seed);
    List<CompletionStage<?>> stages = new ArrayList<>();
    try (Node node = Node.start(settings("orrery.node { shutdown-timeout = 1h, max-tasks = 4 }"))) {
      node.onDeadLetter(
          letter -> {
            if (letter.message().orElseThrow() instanceof Order order) {
              accountedFor.add(order.number);
            }
          });
      List<Handle<Order>> hands = new ArrayList<>();
      places.forEach(where -> hands.add(hire(node, where)));

      for (int number : upTo(MESSAGES)) {
        int index = random.nextInt(hands.size());
        Handle<Order> hand = hands.get(index);
        Deed deed = deeds.get(random.nextInt(deeds.size()));
        switch (random.nextInt(3)) {
          case 0 -> hand.tell(new Order(number, deed, null));
          case 1 -> stages.add(hand.<Integer>ask(reply -> new Order(number, deed, reply), NEVER));
          default -> Outcomes.resultOf(hand.send(new Order(number, deed, null)));
        }
        if (random.nextInt(40) == 0) {
          stages.add(node.stop(hand));
          hands.set(index, hire(node, places.get(index)));
        }
      }
    }

    eventually()
        .until(
            () ->
                stages.stream()
                    .map(CompletionStage::toCompletableFuture)
                    .allMatch(CompletableFuture::isDone));
    assertThat(accountedFor.stream().sorted().toList()).isEqualTo(upTo(MESSAGES));
    assertThat(violations).isEmpty();
    assertThat(instances).as("instances that started and never stopped").hasValue(0);
  }
}
