package dev.orrery;

import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.orrery.testkit.Probe;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GroupTest extends OnTestNode {
  private static final Key<Integer> POOL = Key.of("pool", Integer.class);

  private Group<Integer> group;

  @BeforeEach
  void findGroup() {
    group = node.group(POOL);
  }

  private List<Probe<Integer>> join(int count) {
    List<Probe<Integer>> members =
        upTo(count).stream().map(i -> node.probe(Integer.class)).toList();
    members.forEach(member -> group.join(member.handle()));
    return members;
  }

  private List<List<Integer>> sharesByKey(List<Probe<Integer>> members) {
    upTo(300).forEach(i -> group.byKey("key-" + i).tell(i));
    return members.stream().map(Probe::drain).toList();
  }

  @Test
  void membersTakeMessagesInTurn() {
    List<Probe<Integer>> members = join(3);

    upTo(30).forEach(i -> node.group(POOL).tell(i));

    assertThat(members).allSatisfy(member -> assertThat(member.drain()).hasSize(10).isSorted());
  }

  @Test
  void aKeyMovesOnlyWhenItsMemberGoes() {
    List<Probe<Integer>> members = join(3);
    List<List<Integer>> before = sharesByKey(members);
    assertThat(before).allSatisfy(share -> assertThat(share).hasSizeGreaterThan(40));
    assertThat(sharesByKey(members)).isEqualTo(before);

    resultOf(node.stop(members.get(2).handle()));
    node.awaitIdle();

    List<List<Integer>> after = sharesByKey(members);
    assertThat(after.get(0)).containsAll(before.get(0));
    assertThat(after.get(1)).containsAll(before.get(1)).hasSize(300 - after.get(0).size());
  }

  @Test
  void aBroadcastReachesEveryMemberOrIsADeadLetter() {
    group.broadcast(0);
    List<Probe<Integer>> members = join(3);

    group.broadcast(1);

    assertThat(members).allSatisfy(member -> assertThat(member.drain()).containsExactly(1));
    assertThat(deadReasons()).containsExactly(Reason.NO_HOLDER);
  }

  @Test
  void theListingEqualsTheSurvivors() {
    List<Probe<Integer>> members = join(3);
    Registration joinedAgain = group.join(members.get(1).handle());
    assertThat(group.members()).hasSize(3);

    resultOf(node.stop(members.get(0).handle()));
    joinedAgain.close();
    group.join(members.get(0).handle());
    node.awaitIdle();

    assertThat(group.members()).containsExactly(members.get(2).handle());
  }

  @Test
  void messagesWaitForTheFirstMember() {
    upTo(3).forEach(group::tell);
    group.byKey("any").tell(3);

    assertThat(join(1).getFirst().drain()).isEqualTo(upTo(4));
  }

  @Test
  void onlyAServiceCanJoin() {
    assertThatIllegalArgumentException().isThrownBy(() -> group.join(node.lookup(POOL)));
    assertThatIllegalArgumentException().isThrownBy(() -> group.join(group));
  }
}
