package dev.orrery.benchmarks.load;

/** The five-field record of the remote stream. */
public record Order(long number, String symbol, int quantity, double price, boolean buy) {
  /** The order with that place in the stream. */
  public static Order numbered(long number) {
    return new Order(number, "ACME.XLON", (int) (number % 1000), 101.25, number % 2 == 0);
  }
}
