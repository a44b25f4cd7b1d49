package dev.orrery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.orrery.internal.address.Bytes;
import dev.orrery.testkit.TestNode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** UTF-8 has no form for half a surrogate pair, and Java would write '?' for it. */
class TextTest {
  private static final Key<String> KEY = Key.of("texts", String.class);

  @Test
  void noNameOrIdCanBecomeAnother() {
    try (TestNode node = TestNode.start()) {
      List<Consumer<String>> uses =
          List.of(
              text -> Key.of(text, String.class), node.entities(KEY)::get, node.group(KEY)::byKey);
      for (Consumer<String> use : uses) {
        use.accept("hi\ud83d\ude00");
        for (String broken : List.of("hi\ud83d", "\ude00hi", "\ud83d\ud83d\ude00")) {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> use.accept(broken))
              .withMessageContaining("half a surrogate pair");
        }
      }
    }
  }

  @Test
  void aDescriptionShowsTheHalfThatItCannotCarry() {
    byte[] bytes = new Bytes().putText("no 🐢 \ud83d").toArray();
    assertThat(Bytes.text(ByteBuffer.wrap(bytes))).isEqualTo("no 🐢 \\ud83d");
  }
}
