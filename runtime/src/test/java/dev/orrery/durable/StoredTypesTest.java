package dev.orrery.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.orrery.Key;
import dev.orrery.OmitDefault;
import dev.orrery.WireDefault;
import dev.orrery.WireName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class StoredTypesTest {
  private static final Key<String> KEY = Key.of("cart", String.class);

  enum Size {
    S,
    L
  }

  enum OneSize {
    S
  }

  enum ThreeSizes {
    S,
    M,
    L
  }

  record Added(int count, @WireDefault("S") Size size) {}

  record Cart(Map<String, List<Cart>> parts) {}

  record FlatCart(Map<String, List<String>> parts) {}

  @WireName("Added")
  record Evolved(
      @WireDefault("S") ThreeSizes size,
      @WireName("count") long pieces,
      Optional<String> note,
      @OmitDefault @WireDefault("0") long price) {}

  @WireName("Added")
  record Required(int count, @WireDefault("S") Size size, long price) {}

  @WireName("Added")
  record Written(int count, @WireDefault("S") Size size, @WireDefault("0") long price) {}

  @WireName("Added")
  record Removed(@WireDefault("S") Size size) {}

  @WireName("Added")
  record Narrowed(short count, @WireDefault("S") Size size) {}

  @WireName("Added")
  record OtherDefault(int count, @WireDefault("L") Size size) {}

  @WireName("Added")
  record FewerSizes(int count, @WireDefault("S") OneSize size) {}

  @WireName("Added")
  record OmittedEarly(@OmitDefault @WireDefault("1") int count, @WireDefault("S") Size size) {}

  record Put(String count) {}

  private Path file;

  private static <E> DurableType<String, E, Cart> with(Class<E> events) {
    return DurableType.of(KEY, events, Cart.class);
  }

  @BeforeEach
  void release(@TempDir Path folder) {
    file = folder.resolve("stored/cart.txt");
    StoredTypes.check(with(Added.class), file);
  }

  static Stream<Arguments> breaks() {
    return Stream.of(
        arguments(with(Required.class), "event Added.price is new, and what is stored lacks it"),
        arguments(with(Written.class), "Add @OmitDefault"),
        arguments(with(Removed.class), "event Added.count is gone"),
        arguments(with(Narrowed.class), "event Added.count was int and is short"),
        arguments(with(OtherDefault.class), "event Added.size had the default \"S\""),
        arguments(with(FewerSizes.class), "event Added.size|L is gone"),
        arguments(with(OmittedEarly.class), "older nodes have no default"),
        arguments(with(Put.class), "event Added is gone"),
        arguments(DurableType.of(KEY, Added.class, FlatCart.class), "raise snapshotVersion"),
        arguments(
            DurableType.of(Key.of("basket", String.class), Added.class, Cart.class),
            "Its name was 'cart'"));
  }

  @ParameterizedTest
  @MethodSource("breaks")
  void aBreakIsNamedWithItsFixAndIsNotWritten(DurableType<?, ?, ?> next, String why)
      throws Exception {
    String before = Files.readString(file);
    assertThatThrownBy(() -> StoredTypes.check(next, file))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(why);
    assertThat(file).hasContent(before);
  }

  @Test
  void aSafeChangePassesAndIsGuardedFromThenOn() {
    StoredTypes.check(with(Evolved.class), file);
    assertThatThrownBy(() -> StoredTypes.check(with(Added.class), file))
        .hasMessageContainingAll("Added.note is gone", "Added.price is gone", "size|M is gone");
  }

  @Test
  void anUpcastAndANewSnapshotVersionAreTheWayToChangeAnything() {
    StoredTypes.check(
        DurableType.of(KEY, Put.class, FlatCart.class)
            .upcast(Added.class, old -> new Put("" + old.count))
            .snapshotVersion(2),
        file);
    assertThat(file).content().contains("event Added", "event Put", "state 2");
  }

  @Test
  void aStateWithNoEventsBehindItNeedsAnUpcastEachWay() throws Exception {
    Files.delete(file);
    StoredTypes.check(DurableType.value(KEY, Added.class), file);
    DurableType<String, Put, Put> next = DurableType.value(KEY, Put.class).snapshotVersion(2);
    assertThatThrownBy(() -> StoredTypes.check(next, file)).hasMessageContaining("upcastSnapshot");
    var writing = next.upcastSnapshot(1, Added.class, old -> new Put("" + old.count));
    assertThatThrownBy(() -> StoredTypes.check(writing, file))
        .hasMessageContaining("state 2 is written, but older nodes cannot read it");
    StoredTypes.check(
        DurableType.value(KEY, Added.class)
            .upcastSnapshot(2, Put.class, put -> new Added(Integer.parseInt(put.count), Size.S)),
        file);
    StoredTypes.check(writing, file);
  }

  @Test
  void aFileThatAnEditorSavedIsReadAndLeftAlone() throws Exception {
    String saved = "\uFEFF" + Files.readString(file).replace("\n", "\r\n");
    Files.writeString(file, saved);
    StoredTypes.check(with(Added.class), file);
    assertThat(Files.readString(file)).isEqualTo(saved);
  }
}
