package dev.orrery.examples.ctl;

/** Runs the command line that comes with orrery-cluster. */
public final class Ctl {
  private Ctl() {}

  public static void main(String[] args) {
    dev.orrery.cluster.Ctl.main(args);
  }
}
