package dev.orrery.internal.codec;

import static dev.orrery.internal.codec.Wires.cross;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.orrery.OmitDefault;
import dev.orrery.WireDefault;
import dev.orrery.WireName;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings("ArrayRecordComponent") // Arrays are among the types under test.
class StoredValuesTest {
  @WireName("Cart")
  record OldCart() {}

  @WireName("Cart")
  record Cart(
      @WireDefault("[]") ArrayList<String> wishes,
      @WireDefault("[[0]]") List<int[]> counts,
      @WireDefault("AA==") byte[] photo) {}

  record Stock(Map<String, List<String>> shelves, Set<Long> ids, SortedSet<String> names) {}

  record Loose(Map<String, String> map, Collection<DayOfWeek> a, Collection<DayOfWeek> b) {}

  @WireName("Added")
  record OldAdded(String item) {}

  @WireName("Added")
  record Added(
      String item,
      @OmitDefault @WireDefault("0") long price,
      @OmitDefault @WireDefault("1.0") BigDecimal rate,
      @OmitDefault @WireDefault("[ ]") List<String> tags,
      @WireDefault("0") int always) {}

  record Undecided(@OmitDefault long price) {}

  record Measured(float value, String text) {}

  @Test
  void eachOwnerGetsADefaultOfItsOwn() throws Exception {
    JsonType<Cart> stored = JsonType.ofState(Cart.class);
    WireType<Cart> wire = Wires.codecs().of(Cart.class);
    byte[] old = Wires.codecs().of(OldCart.class).encode(new OldCart());
    for (Cart adas : List.of(stored.read("{}"), wire.decode(old))) {
      adas.wishes().add("a kite");
      adas.counts().getFirst()[0]++;
      adas.photo()[0]++;
    }
    for (Cart bobs : List.of(stored.read("{}"), wire.decode(old))) {
      assertThat(bobs.wishes()).isEmpty();
      assertThat(bobs.counts().getFirst()).containsExactly(0);
      assertThat(bobs.photo()).containsExactly(0);
    }
  }

  @Test
  void aStateCanBeChangedInPlaceOnceItIsRead() throws Exception {
    JsonType<Stock> json = JsonType.ofState(Stock.class);
    Stock stock = json.read("{\"shelves\":[\"a\",[]],\"ids\":[2],\"names\":[\"z\"]}");
    stock.shelves().get("a").add("tea");
    stock.shelves().put("b", List.of());
    stock.ids().add(1L);
    stock.names().add("y");
    assertThat(json.writeSnapshot(stock))
        .isEqualTo(
            "{\"shelves\":[\"a\",[\"tea\"],\"b\",[]],\"ids\":[2,1],\"names\":[\"y\",\"z\"]}");
  }

  static Stream<Arguments> statesThatWouldBehaveDifferently() {
    List<DayOfWeek> none = List.of();
    List<DayOfWeek> shared = new ArrayList<>();
    return Stream.of(
        arguments(new Loose(new TreeMap<>(), none, none), "Loose.map: it holds a SortedMap"),
        arguments(new Loose(new LinkedHashMap<>(4, 1, true), none, none), "rules of its own"),
        arguments(new Loose(new IdentityHashMap<>(), none, none), "rules of its own"),
        arguments(new Loose(Map.of(), new PriorityQueue<>(), none), "declare it as PriorityQueue"),
        arguments(new Loose(Map.of(), EnumSet.allOf(DayOfWeek.class), none), "as EnumSet"),
        arguments(new Loose(Map.of(), shared, shared), "Loose.b: the same ArrayList is in two"));
  }

  @ParameterizedTest
  @MethodSource("statesThatWouldBehaveDifferently")
  void aSnapshotThatWouldBehaveDifferentlyIsRefused(Loose state, String why) {
    assertThatThrownBy(() -> JsonType.ofState(Loose.class).writeSnapshot(state))
        .hasMessageContaining(why);
  }

  @Test
  void aFieldAtItsDefaultIsLeftOutOfStorageOnlyAndOnlyIfItSaysSo() throws Exception {
    JsonType<Added> json = JsonType.ofEvent(Added.class);
    Added plain = new Added("tea", 0, new BigDecimal("1.0"), new ArrayList<>(), 0);
    assertThat(json.write(plain)).isEqualTo("{\"item\":\"tea\",\"always\":0}");
    assertThat(json.read(json.write(plain))).isEqualTo(plain);

    Added full = new Added("tea", 5, new BigDecimal("1.00"), null, 0);
    assertThat(json.write(full))
        .isEqualTo("{\"item\":\"tea\",\"price\":5,\"rate\":\"1.00\",\"tags\":null,\"always\":0}");
    assertThat(Wires.codecs().of(Added.class).encode(plain)).asString().contains("price");
    assertThat(cross(Added.class, plain, OldAdded.class)).isEqualTo(new OldAdded("tea"));
    assertThatThrownBy(() -> JsonType.ofEvent(Undecided.class))
        .hasMessageContainingAll("Undecided.price", "@OmitDefault");
  }

  @Test
  void aFloatAndTextAreStoredExactly() throws Exception {
    JsonType<Measured> json = JsonType.ofEvent(Measured.class);
    Measured awkward = new Measured(Float.intBitsToFloat(0x15ae43fd), "\0hi\ud83d");
    assertThat(json.read(json.write(awkward))).isEqualTo(awkward);
  }
}
