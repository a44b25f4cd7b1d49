package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Trio;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import java.util.List;

/** Pekko's {@link Trio}. The first member is the only seed, so that it waits for no other. */
final class PekkoTrio {
  private PekkoTrio() {}

  static void calls(Meter meter, PekkoSettings settings) throws Exception {
    Trio.calls(
        meter, ports -> member(settings, ports.getFirst(), ports.getFirst()), starter(settings));
  }

  static void launch(Meter meter, PekkoSettings settings) throws Exception {
    Trio.launch(meter, folder -> starter(settings));
  }

  /** A member. Takes whether it is tuned, its port, and that of the seed. */
  public static void main(String[] args) throws Exception {
    Jvm.endWithParent();
    var settings = new PekkoSettings(Boolean.parseBoolean(args[0]));
    Trio.serve(member(settings, Integer.parseInt(args[1]), Integer.parseInt(args[2])));
  }

  private static Trio.Starter starter(PekkoSettings settings) {
    return (flags, place, ports) ->
        Jvm.start(
            flags, PekkoTrio.class, List.of(settings.tuned(), ports.get(place), ports.getFirst()));
  }

  private static PekkoShards member(PekkoSettings settings, int port, int seed) {
    return new PekkoShards(settings) {
      @Override
      public void join() {
        awaitUp(settings.oneOfThree(port, seed));
      }
    };
  }
}
