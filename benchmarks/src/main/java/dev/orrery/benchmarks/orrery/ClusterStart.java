package dev.orrery.benchmarks.orrery;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Ports;
import dev.orrery.benchmarks.measure.Unit;
import dev.orrery.cluster.Cluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** The time from launching three JVMs together until each has a link to the other two. */
final class ClusterStart {
  private static final int MEMBERS = 3;
  private static final int ROUNDS = 3;
  private static final String FORMED = "formed";

  private ClusterStart() {}

  static void measure(Meter meter) throws Exception {
    for (int round = 0; round < Math.min(ROUNDS, meter.effort().rounds()); round++) {
      List<Integer> ports = Ports.free(MEMBERS);
      List<Jvm> members = new ArrayList<>();
      long start = System.nanoTime();
      while (members.size() < MEMBERS) {
        members.add(Jvm.start(Jvm.ownFlags(), ClusterStart.class, ports));
        Collections.rotate(ports, 1);
      }
      long formed = members.stream().filter(ClusterStart::hasFormed).count();
      meter.report("", Unit.SECONDS, (System.nanoTime() - start) / 1e9);
      for (Jvm member : members) {
        member.close();
      }
      Check.equal("Members that saw the whole cluster", MEMBERS, formed);
    }
  }

  private static boolean hasFormed(Jvm member) {
    return member.output().lines().anyMatch(FORMED::equals);
  }

  /** One member. Takes the ports of all, its own first. */
  public static void main(String[] args) throws Exception {
    Jvm.endWithParent();
    List<Integer> ports = Arrays.stream(args).map(Integer::valueOf).toList();
    Cluster cluster = Cluster.join(OrreryServer.settings(ports.getFirst(), ports, null));
    var formed = new CountDownLatch(1);
    cluster.onMemberEvent(
        event -> {
          if (cluster.members().size() == MEMBERS) {
            formed.countDown();
          }
        });
    Check.await(formed);
    System.out.println(FORMED);
    cluster.node().awaitTermination();
  }
}
