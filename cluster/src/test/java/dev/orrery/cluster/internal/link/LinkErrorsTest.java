package dev.orrery.cluster.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Reason;
import dev.orrery.cluster.internal.link.Pair.Loss;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an {@link Error} on the link's thread may cost: an epoch or the node, but no report. */
class LinkErrorsTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final Pair pair = new Pair("test", "test");

  @ParameterizedTest
  @ValueSource(ints = {100, 200_000})
  void aParcelThatItsReceiverHasNoRoomForIsReportedWithAllBehindIt(int size) {
    pair.meet();
    pair.b.tooLargeForTheHeap = size;

    sendWithFiveBehind(size);

    assertThat(pair.b.received).isEmpty();
    assertThat(pair.a.losses).hasSize(6).containsOnly(new Loss(Reason.UNREACHABLE, true));
    assertCarriesOn();
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 200_000})
  void aParcelThatItsSenderHasNoRoomToPackIsReportedWithAllBehindIt(int size) {
    pair.meet();
    pair.a.tooLargeForTheHeap = size;

    sendWithFiveBehind(size);

    assertThat(pair.a.losses).hasSize(6).containsOnly(new Loss(Reason.UNREACHABLE, false));
    assertThat(pair.a.stats().queuedBytes()).isZero();
    assertCarriesOn();
  }

  @Test
  void anErrorInASubsystemEndsEveryLinkForGood() {
    Error error = new OutOfMemoryError("Java heap space");
    LinkListener fragile =
        new LinkListener() {
          @Override
          public void up(Peer peer) {
            peer.send(Subsystem.PLACEMENT, new byte[1]);
          }

          @Override
          public void receive(Peer peer, ByteBuffer note) {
            if (peer.profile().equals(pair.a.profile)) {
              throw error;
            }
          }
        };
    pair.a.links.attach(Subsystem.PLACEMENT, fragile);
    pair.b.links.attach(Subsystem.PLACEMENT, fragile);

    pair.meet();
    pair.pass(SECOND);

    assertThat(pair.b.links.failure()).isSameAs(error);
    assertThat(pair.b.stats().state()).isEqualTo(LinkState.CLOSED);
    assertThat(pair.b.links.close()).isCompleted();
  }

  @Test
  void linksThatFailTellTheirPeersAtOnce() {
    pair.meet();

    pair.b.links.fail(new OutOfMemoryError());
    pair.a.tell(new byte[1]);
    pair.pass(Duration.ofMillis(100));

    assertThat(pair.b.received).isEmpty();
    assertThat(pair.a.losses).hasSize(1);
    assertThat(pair.a.linksEnded).isOne();
  }

  private void sendWithFiveBehind(int size) {
    pair.a.tell(new byte[size]);
    for (int i = 0; i < 5; i++) {
      pair.a.tell(new byte[1]);
    }
    pair.pass(SECOND);
  }

  private void assertCarriesOn() {
    pair.a.tell(new byte[2]);
    pair.settle();
    assertThat(pair.b.received).map(bytes -> bytes.length).containsExactly(2);
  }
}
