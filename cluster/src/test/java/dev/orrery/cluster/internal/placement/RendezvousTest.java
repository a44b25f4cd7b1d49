package dev.orrery.cluster.internal.placement;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.address.NodeId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RendezvousTest {
  private static final List<Unit> SHARDS = new Layout("carts", 4096).units();

  private static List<NodeId> nodes(int count, long incarnation) {
    return IntStream.range(0, count).mapToObj(i -> new NodeId("node-" + i, incarnation)).toList();
  }

  private static String pick(Unit unit, List<NodeId> nodes) {
    long salt = Rendezvous.salt(unit);
    return nodes.stream()
        .reduce((a, b) -> Rendezvous.beats(salt, a, b) ? a : b)
        .orElseThrow()
        .name();
  }

  @Test
  void shardsSpreadEvenly() {
    var shares = SHARDS.stream().collect(groupingBy(unit -> pick(unit, nodes(8, 1)), counting()));
    assertThat(shares.values()).hasSize(8).allMatch(share -> share > 430 && share < 600);
  }

  @Test
  void aShardMovesOnlyToTheNodeThatJoined() {
    for (Unit unit : SHARDS) {
      assertThat(pick(unit, nodes(6, 1))).isIn(pick(unit, nodes(5, 1)), "node-5");
    }
  }

  @Test
  void neitherARestartNorTheOrderOfMembersChangesThePick() {
    for (Unit unit : SHARDS) {
      assertThat(pick(unit, nodes(5, 2).reversed())).isEqualTo(pick(unit, nodes(5, 1)));
    }
  }
}
