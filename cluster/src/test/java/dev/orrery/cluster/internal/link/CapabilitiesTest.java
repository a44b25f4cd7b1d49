package dev.orrery.cluster.internal.link;

import static dev.orrery.internal.network.Capability.DEADLINES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Reason;
import dev.orrery.cluster.internal.link.Pair.Loss;
import dev.orrery.internal.network.Capability;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CapabilitiesTest {
  private final Pair pair = new Pair("test", "test");

  @Test
  void eachHasABitOfItsOwnThatAHelloCanCarry() {
    assertThat(Long.bitCount(Capability.all())).isEqualTo(Capability.values().length);
    assertThat(Capability.all()).isPositive();
  }

  @Test
  void theyAreKnownWhenThePeerComesUp() {
    List<Boolean> known = new ArrayList<>();
    LinkListener listener =
        new LinkListener() {
          @Override
          public void up(Peer peer) {
            known.add(peer.has(DEADLINES));
          }
        };
    pair.a.links.attach(Subsystem.ROSTER, listener);
    pair.b.links.attach(Subsystem.ROSTER, listener);

    pair.meet();

    assertThat(known).containsExactly(true, true);
    assertThat(pair.a.links.has(pair.b.profile.id(), DEADLINES)).isTrue();
  }

  @Test
  void aParcelSentBeforeTheHandshakeReachesAPeerThatHasWhatItNeeds() {
    pair.a.offer(new byte[1], true, DEADLINES);

    pair.meet();

    assertThat(pair.b.received).hasSize(1);
  }

  @Test
  void aPeerThatAnnouncesNoneIsSentOnlyWhatItCanRead() {
    pair.b.links.withoutCapabilities();
    pair.a.offer(new byte[1], true, DEADLINES);
    pair.a.tell(new byte[2]);

    pair.meet();

    assertThat(pair.a.links.has(pair.b.profile.id(), DEADLINES)).isFalse();
    assertThat(pair.a.losses).containsExactly(new Loss(Reason.UNENCODABLE, false));
    assertThat(pair.b.received).map(bytes -> bytes.length).containsExactly(2);
    assertThat(pair.a.stats().queuedBytes()).isZero();
  }
}
