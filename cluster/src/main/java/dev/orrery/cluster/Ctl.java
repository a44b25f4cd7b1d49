package dev.orrery.cluster;

import dev.orrery.cluster.internal.ctl.CtlCommand;

/** The console's command line, which talks to a node's admin port. */
public final class Ctl {
  private Ctl() {}

  /**
   * Runs one command and ends the process: with status 0 if it worked, 1 if the node refused it or
   * did not answer, and 2 for a wrong argument. {@code --help} lists the commands.
   */
  public static void main(String[] args) {
    System.exit(CtlCommand.commandLine(System.getenv()).execute(args));
  }
}
