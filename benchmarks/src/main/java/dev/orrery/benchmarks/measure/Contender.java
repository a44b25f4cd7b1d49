package dev.orrery.benchmarks.measure;

import java.util.Locale;

/** Who is measured. */
public enum Contender {
  ORRERY("Orrery"),
  BASELINE("Baseline"),
  PEKKO("Pekko"),
  PEKKO_TUNED("Pekko tuned"),
  BUS("Bare bus");

  private final String title;

  Contender(String title) {
    this.title = title;
  }

  /** The heading of its column. */
  public String title() {
    return title;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
