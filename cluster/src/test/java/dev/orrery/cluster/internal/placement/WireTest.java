package dev.orrery.cluster.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Message.Flush;
import dev.orrery.cluster.internal.placement.Message.Marker;
import dev.orrery.cluster.internal.placement.Message.News;
import dev.orrery.cluster.internal.placement.Message.Notice;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.cluster.internal.placement.Message.Receipt;
import dev.orrery.cluster.internal.placement.Message.Refusal;
import dev.orrery.cluster.internal.placement.Message.Renewal;
import dev.orrery.cluster.internal.placement.Message.Verdict;
import dev.orrery.cluster.internal.placement.Message.Vote;
import dev.orrery.cluster.internal.settings.Endpoint;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WireTest {
  static List<Message> messages() {
    Layout carts = new Layout("paniers-é", 4096);
    Layout auditor = new Layout("auditor", 0);
    List<Unit> units = List.of(new Unit(carts, 3), new Unit(carts, 4095), new Unit(auditor, 0));
    Terms terms = new Terms(List.of("b", "a"), 8_000_000_000L);
    List<Bid> bids =
        List.of(
            new Bid(units.get(1), 9, true), Bid.release(units.get(2)), Bid.release(units.get(0)));
    return List.of(
        new Offer(terms, 1, false, true, List.of(carts, auditor), units),
        new Ask(7, units),
        new Vote(7, List.of()),
        new Flush(3),
        new Marker(3),
        new News(true, false, true, List.of(carts), bids),
        new Renewal(7, 2, 5, 1, true, 1800, 8800, bids),
        new Verdict(7, 5, 1, List.of(new Refusal(2, 1L << 33))),
        new Notice(Charter.NONE.withContact(new Endpoint("db", 1)).toEntry()),
        new Receipt(2, 8800));
  }

  @ParameterizedTest
  @MethodSource("messages")
  void aMessageIsReadBackEvenWithFieldsFromALaterRelease(Message message) {
    byte[] bytes = Wire.write(message);
    assertThat(Wire.read(ByteBuffer.wrap(bytes))).isEqualTo(message);
    assertThat(Wire.read(ByteBuffer.wrap(Arrays.copyOf(bytes, bytes.length + 9))))
        .isEqualTo(message);
  }

  @ParameterizedTest
  @MethodSource("messages")
  void aMessageThatIsCutShortIsRefused(Message message) {
    byte[] bytes = Wire.write(message);
    for (int length = 0; length < bytes.length; length++) {
      ByteBuffer cut = ByteBuffer.wrap(bytes, 0, length);
      assertThatRuntimeException().isThrownBy(() -> Wire.read(cut));
    }
  }
}
