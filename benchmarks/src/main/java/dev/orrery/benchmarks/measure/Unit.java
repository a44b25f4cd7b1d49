package dev.orrery.benchmarks.measure;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** What a figure counts. More is better for a rate, and less for all the others. */
public enum Unit {
  PER_SECOND("/s"),
  MILLISECONDS(" ms"),
  SECONDS(" s"),
  BYTES(" B"),
  PERCENT_OF_A_CORE("%"),
  THREADS(""),
  TIMES("×");

  private final String suffix;

  Unit(String suffix) {
    this.suffix = suffix;
  }

  /** How many times better {@code ours} is than {@code theirs}. */
  public double advantage(double ours, double theirs) {
    return this == PER_SECOND ? ours / theirs : theirs / ours;
  }

  /** The value to three significant digits, with its unit. */
  public String format(double value) {
    boolean millions = this == PER_SECOND && value >= 999_500;
    BigDecimal rounded = new BigDecimal(millions ? value / 1e6 : value, new MathContext(3));
    var digits = new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT));
    return digits.format(rounded) + (millions ? " M" : "") + suffix;
  }
}
