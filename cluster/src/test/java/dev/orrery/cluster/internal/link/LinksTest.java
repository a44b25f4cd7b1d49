package dev.orrery.cluster.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Reason;
import dev.orrery.cluster.LogLines;
import dev.orrery.cluster.internal.link.Pair.Loss;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinksTest {
  private static final Loss MAYBE = new Loss(Reason.UNREACHABLE, true);
  private static final Loss SURELY = new Loss(Reason.UNREACHABLE, false);
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final Pair pair = Pair.linked();

  @Test
  void aBurstSentBeforeTheLinkExistsKeepsItsOrderAndSharesAFrame() {
    Pair strangers = new Pair("test", "test");
    List<byte[]> burst = IntStream.range(0, 100).mapToObj(i -> new byte[] {(byte) i}).toList();
    burst.forEach(strangers.a::tell);
    strangers.pass(SECOND);

    strangers.meet();

    assertThat(strangers.b.received).containsExactlyElementsOf(burst);
    assertThat(strangers.a.frames).filteredOn(Frames::hasRecords).hasSize(1);
  }

  @Test
  void aSilentMemberWhosePortIsClosedIsGivenUpEarly() {
    pair.b.wire = frame -> null;
    pair.pass(Pair.FAILURE_TIMEOUT.dividedBy(2));
    assertThat(pair.a.linksEnded).as("while it is only silent").isZero();

    pair.b.portClosed = true;
    pair.pass(SECOND);

    assertThat(pair.a.linksEnded).isOne();
  }

  @Test
  void aClosedPortAloneEndsNothing() {
    pair.b.portClosed = true;
    pair.pass(Pair.FAILURE_TIMEOUT);

    assertThat(pair.a.linksEnded).isZero();
  }

  @Test
  void parcelsForANodeThatNeverJoinsAreReported() {
    Pair strangers = new Pair("test", "test");
    strangers.a.tell(new byte[1]);

    strangers.pass(Pair.FAILURE_TIMEOUT);

    assertThat(strangers.a.losses).containsExactly(SURELY);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 65_532, 65_533, 65_534, 131_066, 131_067, Records.MAX_BYTES})
  void aParcelOfAnySizeArrivesWholeAndInItsPlace(int size) {
    byte[] large = new byte[size];
    new Random(size).nextBytes(large);

    pair.a.tell(new byte[] {1});
    pair.a.tell(large);
    pair.a.offer(new byte[] {2}, false);
    pair.settle();

    assertThat(pair.b.received)
        .map(ByteBuffer::wrap)
        .containsExactly(
            ByteBuffer.wrap(new byte[] {1}),
            ByteBuffer.wrap(large),
            ByteBuffer.wrap(new byte[] {2}));
  }

  @Test
  void anOversizedParcelFailsOnlyItself() {
    pair.a.tell(new byte[Records.MAX_BYTES + 1]);
    pair.a.tell(new byte[1]);
    pair.settle();

    assertThat(pair.a.losses).containsExactly(new Loss(Reason.TOO_LARGE, false));
    assertThat(pair.b.received).hasSize(1);
  }

  @Test
  void aFullOutboxRefusesOnlyWhatMayBeRefused() {
    pair.a.tell(new byte[Pair.BOUND_BYTES]);
    pair.a.tell(new byte[1]);
    pair.a.offer(new byte[2], false);
    pair.settle();

    assertThat(pair.a.losses).containsExactly(new Loss(Reason.LINK_FULL, false));
    assertThat(pair.b.received).map(bytes -> bytes.length).containsExactly(Pair.BOUND_BYTES, 2);
  }

  @Test
  void aPeerThatDoesNotAnswerIsSentOneWindowAndNoCopies() {
    pair.b.wire = frame -> null;
    pair.a.tell(new byte[4 * Pair.BOUND_BYTES]);

    pair.pass(Duration.ofSeconds(4));

    assertThat(pair.a.stats().bytesSent()).isLessThan(Pair.BOUND_BYTES + Frame.MAX_BYTES);
  }

  @Test
  void aSignalPassesAFullWindow() {
    List<Integer> heard = new ArrayList<>();
    Pair slow = new Pair("test", "test");
    List<Peer> peers = new ArrayList<>();
    LinkListener listener =
        new LinkListener() {
          @Override
          public void up(Peer peer) {
            peers.add(peer);
          }

          @Override
          public void signalled(Peer peer, ByteBuffer signal) {
            heard.add((int) signal.get());
          }
        };
    slow.a.links.attach(Subsystem.PLACEMENT, listener);
    slow.b.links.attach(Subsystem.PLACEMENT, listener);
    slow.meet();
    slow.b.wire = frame -> null;
    slow.a.tell(new byte[4 * Pair.BOUND_BYTES]);
    slow.settle();

    peers.stream()
        .filter(peer -> peer.profile().equals(slow.b.profile))
        .forEach(peer -> peer.signal(Subsystem.PLACEMENT, new byte[] {7}));
    slow.settle();

    assertThat(slow.b.received).isEmpty();
    assertThat(heard).containsExactly(7);
  }

  @Test
  void aLostLastFrameIsResent() {
    pair.a.wire = frame -> null;
    pair.a.tell(new byte[1]);
    pair.settle();
    pair.a.wire = frame -> frame;

    pair.pass(Duration.ofMillis(200));

    assertThat(pair.b.received).hasSize(1);
    assertThat(pair.a.stats().resends()).isOne();
  }

  @Test
  void silenceEndsTheEpochAndTheSameProcessMayComeBack() {
    pair.b.wire = frame -> null;
    pair.a.tell(new byte[1]);
    pair.pass(Pair.FAILURE_TIMEOUT.plus(SECOND));
    assertThat(pair.a.losses).containsExactly(MAYBE);
    assertThat(pair.a.stats().state()).isEqualTo(LinkState.DOWN);
    assertThat(pair.b.stats().state()).isNotEqualTo(LinkState.UP);

    pair.b.wire = frame -> frame;
    pair.pass(SECOND);
    pair.a.tell(new byte[2]);
    pair.settle();

    assertThat(pair.b.received).map(bytes -> bytes.length).containsExactly(1, 2);
    assertThat(List.of(pair.a.linksEnded, pair.b.linksEnded)).containsOnly(1);
  }

  @Test
  void aNodeDoesNotBlameAPeerForItsOwnPause() {
    pair.nowNanos += Duration.ofMinutes(1).toNanos();

    pair.pass(SECOND);

    assertThat(pair.a.linksEnded).isZero();
  }

  @Test
  void aForgottenMemberComesBackInAFreshEpoch() {
    pair.a.tell(new byte[1]);
    pair.settle();
    pair.a.links.members(List.of());
    for (int i = 0; i < 2_000; i++) {
      pair.nowNanos += SECOND.toNanos();
      pair.a.links.tick();
    }

    pair.meet();
    pair.a.tell(new byte[2]);
    pair.settle();

    assertThat(pair.b.received).map(bytes -> bytes.length).containsExactly(1, 2);
  }

  @Test
  void leavingDeliversWhatIsQueuedAndNeedsNoTimeToPass() {
    var closed = pair.a.links.close().toCompletableFuture();
    pair.a.tell(new byte[4 * Pair.BOUND_BYTES]);
    pair.b.tell(new byte[1]);

    pair.settle();

    assertThat(closed).isDone();
    assertThat(pair.b.received).hasSize(1);
    assertThat(pair.a.losses).isEmpty();
    assertThat(pair.a.received).isEmpty();
    assertThat(pair.b.losses).containsExactly(SURELY);
    assertThat(pair.b.linksEnded).isOne();
  }

  @Test
  void twoNodesThatLeaveAtOnceDoNotWaitForEachOther() {
    var first = pair.a.links.close().toCompletableFuture();
    var second = pair.b.links.close().toCompletableFuture();
    pair.a.tell(new byte[1]);
    pair.b.tell(new byte[1]);

    pair.settle();

    assertThat(List.of(first, second)).allMatch(closed -> closed.isDone());
    assertThat(List.of(pair.a.losses, pair.b.losses)).containsOnly(List.of(SURELY));
  }

  @Test
  void anotherClusterNameIsOneLogLineOnBothSides() {
    try (LogLines log = new LogLines()) {
      Pair strangers = new Pair("blue", "green");
      strangers.meet();
      strangers.pass(Duration.ofSeconds(30));

      assertThat(log.warnings())
          .containsExactlyInAnyOrder(
              "Node a cannot link to member b (b:1): its orrery.cluster.name is \"green\" and"
                  + " this node's \"blue\"",
              "Node b cannot link to member a (a:1): its orrery.cluster.name is \"blue\" and"
                  + " this node's \"green\"");
      assertThat(strangers.a.stats().epochs()).isZero();
    }
  }

  @Test
  void twoNodesOfOneNameEachWarn() {
    try (LogLines log = new LogLines()) {
      new Pair("test", "a", "test").meet();

      assertThat(log.warnings())
          .hasSize(2)
          .allMatch(line -> line.contains("same name") && line.contains("orrery.node.name"));
    }
  }

  @Test
  void anotherWireVersionIsOneLogLineOnBothSides() {
    try (LogLines log = new LogLines()) {
      Pair strangers = new Pair("test", "test");
      strangers.a.wire = LinksTest::asVersionTwo;
      strangers.b.wire = LinksTest::asVersionTwo;
      strangers.meet();
      strangers.pass(Duration.ofSeconds(30));

      assertThat(log.warnings())
          .hasSize(2)
          .allMatch(line -> line.endsWith("it speaks wire version 2 and this node 1"));
      assertThat(strangers.a.stats().epochs()).isZero();
    }
  }

  private static byte[] asVersionTwo(byte[] frame) {
    byte[] changed = frame.clone();
    changed[0] = 2;
    return changed;
  }
}
