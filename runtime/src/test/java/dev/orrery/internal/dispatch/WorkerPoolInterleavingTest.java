package dev.orrery.internal.dispatch;

import dev.orrery.internal.Interleavings;
import java.util.concurrent.CountDownLatch;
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
