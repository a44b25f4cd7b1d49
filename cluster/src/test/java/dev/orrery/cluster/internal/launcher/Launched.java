package dev.orrery.cluster.internal.launcher;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Spec;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Launcher;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.slf4j.LoggerFactory;

/** The application of {@link LauncherDrill}. Its setting {@code act} says how it behaves. */
public final class Launched {
  private Launched() {}

  public static void main(String[] args) {
    Launcher.run(args, Launched::start);
  }

  private static void start(Launch launch) throws InterruptedException {
    LoggerFactory.getLogger("shop").info("open \"now\"\nand later");
    launch.onStop(() -> say("first step, stopping: " + launch.isStopping()));
    launch.afterStop(() -> say("all is over"));
    switch (launch.config().getString("act")) {
      case "work" -> work(launch);
      case "fail" -> throw new IllegalStateException("out of stock");
      case "dawdle" -> new CountDownLatch(1).await();
      case "close" -> launch.node().close();
      case "hang" -> {
        launch.onStop(() -> new CountDownLatch(1).await());
        Runtime.getRuntime()
            .addShutdownHook(new Thread(() -> new Semaphore(0).acquireUninterruptibly()));
      }
      default -> {}
    }
  }

  /** Only the log's lines keep their order among the launcher's, which wait in its queue. */
  private static void say(String text) {
    System.out.println(text);
    LoggerFactory.getLogger("shop").info("logs {}", text);
  }

  private static void work(Launch launch) {
    Handle<Integer> clerk =
        launch
            .node()
            .spawn(
                Spec.<Integer>of(
                        Integer.class,
                        () ->
                            (context, order) -> {
                              context.sleep(Duration.ofMillis(100));
                              say("order " + order);
                            })
                    .on(Dispatcher.sequential()));
    launch.onStop(
        () -> {
          say("last step");
          for (int order = 1; order <= 3; order++) {
            clerk.tell(order);
          }
          throw new IllegalStateException("a step may fail");
        });
  }
}
