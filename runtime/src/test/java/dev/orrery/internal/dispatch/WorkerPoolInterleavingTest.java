package dev.orrery.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.Interleavings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** A lost wake-up leaves every thread parked, which the checker reports as a hang. */
class WorkerPoolInterleavingTest {
  @Test
  void aJobGivenToAWorkerThatIsAboutToParkRuns() {
    Interleavings.explore(150, () -> runJobs(1));
  }

  @Test
  void jobsRunWhileWorkersHandOverTheSearch() {
    Interleavings.explore(100, () -> runJobs(2));
  }

  /** On real threads, since a rescue needs real time to pass. */
  @Test
  void aRequeuedJobDoesNotWaitBehindOneThatItsWorkerRescues() {
    WorkerPool pool = new WorkerPool("worker-", 3, new Turns(new Activity(false)), 0);
    pool.start();
    Semaphore turns = new Semaphore(0);
    Job[] endless = new Job[1];
    endless[0] =
        new Action(
            () -> {
              turns.release();
              pool.requeue(endless[0]);
            });
    pool.schedule(endless[0]);
    try {
      for (int round = 0; round < 30; round++) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Job stranded =
            new Action(
                () -> {
                  turns.drainPermits();
                  turns.acquireUninterruptibly(2);
                  done.complete(null);
                });
        pool.schedule(
            new Action(
                () -> {
                  pool.schedule(stranded);
                  done.join();
                }));
        assertThat(done).succeedsWithin(Duration.ofSeconds(20));
      }
    } finally {
      pool.close();
    }
  }

  private static void runJobs(int workers) {
    WorkerPool pool = new WorkerPool("worker-", workers, new Turns(new Activity(false)), 0);
    pool.start();
    try {
      CountDownLatch first = new CountDownLatch(1);
      pool.schedule(new Action(() -> pool.schedule(new Action(first::countDown))));
      first.await();
      CountDownLatch second = new CountDownLatch(1);
      pool.schedule(new Action(second::countDown));
      second.await();
      pool.close();
      for (Thread thread : pool.threads()) {
        thread.join();
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private record Action(Runnable body) implements Job {
    @Override
    public void run(Turn turn) {
      body.run();
    }

    @Override
    public int progress() {
      return 0;
    }

    @Override
    public String doing() {
      return "its body";
    }

    @Override
    public String label() {
      return "an action";
    }
  }
}
