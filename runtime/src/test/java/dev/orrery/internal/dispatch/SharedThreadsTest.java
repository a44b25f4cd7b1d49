package dev.orrery.internal.dispatch;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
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
