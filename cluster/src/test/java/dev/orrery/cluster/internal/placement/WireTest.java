package dev.orrery.cluster.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Flush;
import dev.orrery.cluster.internal.placement.Message.Marker;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.cluster.internal.placement.Message.Vote;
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
    return List.of(
        new Offer(terms, 1, false, true, List.of(carts, auditor), units),
        new Ask(7, units),
        new Vote(7, List.of()),
        new Flush(3),
        new Marker(3));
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
