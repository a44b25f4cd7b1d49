package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Tokens that go round rings of services. A pair is a ring of two. */
public sealed interface Relay {
  /** Tells a station that its successor exists. */
  record Connect() implements Relay {}

  /** Goes to the next station with one hop less, or at zero counts {@code finished} down. */
  record Token(long hopsLeft, CountDownLatch finished) implements Relay {}

  /** Asks a station how many tokens it has seen. */
  record Count(CompletableFuture<Long> seen) implements Relay {}

  /** Spawns a ring of that many stations, and gives the way to tell each. */
  interface Rings extends IntFunction<List<Consumer<Relay>>> {}

  /** One pair with one token. */
  static void pingPong(Meter meter, Rings spawn) throws Exception {
    measure(meter, spawn, 1, 2, 1);
  }

  /** Eight pairs with 256 tokens each. */
  static void pairs(Meter meter, Rings spawn) throws Exception {
    measure(meter, spawn, 8, 2, 256);
  }

  /** A thousand stations with one token. */
  static void ring(Meter meter, Rings spawn) throws Exception {
    measure(meter, spawn, 1, 1000, 1);
  }

  private static void measure(Meter meter, Rings spawn, int rings, int length, int tokensEach)
      throws Exception {
    List<Consumer<Relay>> stations = new ArrayList<>();
    for (int ring = 0; ring < rings; ring++) {
      stations.addAll(spawn.apply(length));
    }
    stations.forEach(station -> station.accept(new Connect()));

    int tokens = rings * tokensEach;
    long[] sent = {0};
    meter.rate(
        "",
        messages -> {
          long hops = Math.ceilDiv(messages, tokens);
          var finished = new CountDownLatch(tokens);
          for (int token = 0; token < tokens; token++) {
            stations.get(token % rings * length).accept(new Token(hops - 1, finished));
          }
          Check.await(finished);
          sent[0] += hops * tokens;
          return hops * tokens;
        });

    long seen = 0;
    for (Consumer<Relay> station : stations) {
      var count = new Count(new CompletableFuture<>());
      station.accept(count);
      seen += Check.await(count.seen());
    }
    Check.equal("Tokens seen by the stations", sent[0], seen);
  }
}
