package dev.orrery.internal.dispatch;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedThreadsTest {
  @Test
  void aBunchOfTasksRunsOnAFewThreads() {
    Queue<Runnable> started = new ArrayDeque<>();
    SharedThreads shared = new SharedThreads(started::add);
    List<Integer> ran = new ArrayList<>();
    IntStream.range(0, 100).forEach(i -> shared.execute(() -> ran.add(i)));

    int threads = 0;
    for (; !started.isEmpty(); threads++) {
      started.remove().run();
    }

    assertThat(ran).isEqualTo(IntStream.range(0, 100).boxed().toList());
    assertThat(threads).isLessThan(10);
  }

  @Test
  void aThreadThatFailsToStartStopsNoLaterTask() {
    Queue<Executor> starts =
        new ArrayDeque<>(
            List.<Executor>of(
                work -> {
                  throw new StackOverflowError();
                }));
    SharedThreads shared =
        new SharedThreads(
            work -> requireNonNullElse(starts.poll(), (Executor) Runnable::run).execute(work));
    List<String> ran = new ArrayList<>();

    assertThatThrownBy(() -> shared.execute(() -> ran.add("first")))
        .isInstanceOf(StackOverflowError.class);
    shared.execute(() -> ran.add("second"));

    assertThat(ran).containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void tasksThatBlockHoldUpNoOther() throws InterruptedException {
    SharedThreads shared = new SharedThreads(Thread::startVirtualThread);
    CountDownLatch running = new CountDownLatch(2000);
    CompletableFuture<Void> gate = new CompletableFuture<>();
    Runnable blocking =
        () -> {
          running.countDown();
          gate.join();
        };

    IntStream.range(0, 2000).parallel().forEach(i -> shared.execute(blocking));

    assertThat(running.await(60, SECONDS)).isTrue();
    gate.complete(null);
  }
}
