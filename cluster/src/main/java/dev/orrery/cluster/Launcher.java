package dev.orrery.cluster;

import dev.orrery.cluster.internal.launcher.LaunchCommand;

/**
 * Runs an application as a node of a cluster, with its settings, logs, admin port and signals.
 *
 * <pre>{@code
 * public static void main(String[] args) {
 *   Launcher.run(args, launch -> launch.node().spawn(Shop.class, ShopService::new));
 * }
 * }</pre>
 */
public final class Launcher {
  /** What a node runs. */
  @FunctionalInterface
  public interface Application {
    /**
     * Spawns, hosts and listens, then returns; the node is not ready before that. It runs once the
     * node has joined, on a thread that may block and that SIGTERM interrupts.
     *
     * @throws Exception to make the node leave and the process exit with a failure
     */
    void start(Launch launch) throws Exception;
  }

  private Launcher() {}

  /**
   * Reads the settings, joins, starts the application, and ends the process once the node has left.
   * Call it once, from {@code main}. It does not return: the exit status is 0 after an orderly
   * stop, 2 for a wrong argument or setting, and 1 for any other failure.
   *
   * @param args {@code --config FILE}, {@code --check}, {@code --help}, or {@code ctl} followed by
   *     the arguments of {@link Ctl}
   */
  public static void run(String[] args, Application application) {
    System.exit(LaunchCommand.execute(args, System.getenv(), application));
  }
}
