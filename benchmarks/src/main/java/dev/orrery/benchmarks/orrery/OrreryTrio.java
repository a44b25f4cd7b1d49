package dev.orrery.benchmarks.orrery;

import com.typesafe.config.Config;
import dev.orrery.benchmarks.load.Trio;
import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Scratch;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Orrery's {@link Trio}: with an arbiter, or with seeds for a release that has none. */
final class OrreryTrio {
  private static final String SEEDS = "seeds";

  private OrreryTrio() {}

  static void calls(Meter meter) throws Exception {
    try (Scratch scratch = Scratch.create()) {
      String meeting =
          meter.contender() == Contender.BASELINE ? SEEDS : arbiterIn(scratch.folder());
      Trio.calls(meter, ports -> member(meeting, 0, ports), starter(meeting));
    }
  }

  static void launch(Meter meter) throws Exception {
    Trio.launch(meter, folder -> starter(arbiterIn(folder)));
  }

  /** A member. Takes the arbiter's file or "seeds", its place, and the ports. */
  public static void main(String[] args) throws Exception {
    Jvm.endWithParent();
    List<Integer> ports = Arrays.stream(args).skip(2).map(Integer::valueOf).toList();
    Trio.serve(member(args[0], Integer.parseInt(args[1]), ports));
    Thread.sleep(Long.MAX_VALUE);
  }

  private static String arbiterIn(Path folder) {
    return folder.resolve("cluster.db").toString();
  }

  private static Trio.Starter starter(String meeting) {
    return (flags, place, ports) ->
        Jvm.start(
            flags,
            OrreryTrio.class,
            Stream.concat(Stream.of(meeting, place), ports.stream()).toList());
  }

  private static OrreryShards member(String meeting, int place, List<Integer> ports) {
    if (meeting.equals(SEEDS)) {
      Config settings = OrreryServer.settings(ports.get(place), ports, null);
      return new OrreryShards(settings, false);
    }
    return new OrreryShards(Path.of(meeting), false);
  }
}
