package dev.orrery.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import dev.orrery.WireName;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("ArrayRecordComponent") // Bytes are among the types under test.
class HostilePayloadTest {
  private static final long FEW_BYTES = 2 << 20;
  private static final AtomicBoolean TRAP_LOADED = new AtomicBoolean();

  @WireName("P")
  sealed interface Protocol {
    record Nest(List<Protocol> l) implements Protocol {}

    record Leaf(
        String s, byte[] b, long n, Optional<BigDecimal> d, Map<String, Double> m, Instant t)
        implements Protocol {}
  }

  record Trap() {
    static {
      TRAP_LOADED.set(true);
    }
  }

  private static final Codecs CODECS = Wires.codecs();

  @Property(seed = "2", tries = 30)
  void everyPayloadCutShortIsRefused(@ForAll long seed) throws Exception {
    byte[] whole = wire().encode(sample(new Random(seed), 2));
    for (int length = 0; length < whole.length; length++) {
      assertRefusedCheaply(Arrays.copyOf(whole, length));
    }
  }

  @Property(seed = "3", tries = 3000)
  void aDamagedPayloadIsReadOrRefusedInLittleMemory(@ForAll long seed, @ForAll int salt)
      throws Exception {
    Random random = new Random(seed * 31 + salt);
    byte[] bytes = wire().encode(sample(random, 2));
    for (int hits = 1 + random.nextInt(4); hits > 0; hits--) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    }
    long before = allocated();
    Throwable failure = catchThrowable(() -> wire().decode(bytes));
    assertThat(allocated() - before).isLessThan(10 * FEW_BYTES); // The first try loads classes.
    assertThat(failure == null || failure instanceof CodecException).as("%s", failure).isTrue();
  }

  @Property(seed = "4", tries = 300)
  void aHugeLengthIsRefusedWithoutAllocatingIt(
      @ForAll @IntRange(min = 2, max = 5) int majorType,
      @ForAll @IntRange(min = 1 << 24) int length,
      @ForAll @IntRange(max = 8) int place)
      throws Exception {
    String claim = "%02x%08x".formatted(majorType << 5 | 26, length);
    // As the value of each field, of an unknown field, as a big number, and as a field's name.
    String before =
        List.of("6173", "6162", "616e", "6164", "616d", "6174", "617a", "616ec2", "").get(place);
    assertRefusedCheaply(payload("P.Leaf", "bf" + before + claim + "0000"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"81", "9f", "bf617a", "c482"})
  void deepNestingInAnUnknownFieldIsRefused(String level) throws Exception {
    assertRefusedCheaply(payload("P.Nest", "bf617a" + level.repeat(100_000)));
  }

  @Test
  void deepNestingOfARecursiveTypeIsRefusedByBothSides() throws Exception {
    byte[] deep = payload("P.Nest", "bf616c9f8266502e4e657374".repeat(100_000));
    assertThat(assertRefusedCheaply(deep)).hasMessageContaining("orrery.codec.max-depth");

    List<Protocol> cycle = new ArrayList<>();
    cycle.add(new Protocol.Nest(cycle));
    assertThatThrownBy(() -> wire().encode(cycle.getFirst()))
        .hasMessageContaining("orrery.codec.max-depth");
  }

  @Test
  void tooManyElementsAreRefusedByBothSides() throws Exception {
    WireType<Protocol> strict = Wires.codecs("orrery.codec.max-elements = 10").of(Protocol.class);
    Protocol empty = new Protocol.Nest(List.of());
    Protocol ten = new Protocol.Nest(Collections.nCopies(10, empty));
    assertThat(strict.decode(strict.encode(ten))).isEqualTo(ten);

    Protocol eleven = new Protocol.Nest(List.of(ten));
    assertThatThrownBy(() -> strict.encode(eleven)).hasMessageContaining("max-elements");
    assertThatThrownBy(() -> strict.decode(wire().encode(eleven)))
        .hasMessageContaining("max-elements");
  }

  @Test
  void aNumberOfAMillionDigitsIsNotParsed() throws Exception {
    byte[] digits = payload("P.Leaf", "bf61647a000f4240" + "39".repeat(1_000_000));
    assertThatThrownBy(() -> wire().decode(digits)).hasMessageContaining("Leaf.d: the value is");
  }

  @Test
  void bytesAfterTheValueAreRefused() throws Exception {
    assertThat(assertRefusedCheaply(payload("P.Nest", "bf616c80ff00")))
        .hasMessageContaining("more bytes follow");
  }

  @Test
  void aClassNameOnTheWireLoadsNothing() throws Exception {
    String trap = HostilePayloadTest.class.getName() + "$Trap";
    String text =
        "78%02x".formatted(trap.length()) + HexFormat.of().formatHex(trap.getBytes(UTF_8));
    assertRefusedCheaply(payload(trap, "a0"));
    assertThat(assertRefusedCheaply(payload("P.Nest", "bf616c8182" + text + "a0ff")))
        .hasMessageContaining("is not a variant");
    assertThat(TRAP_LOADED).isFalse();
  }

  private static WireType<Protocol> wire() throws CodecException {
    return CODECS.of(Protocol.class);
  }

  private static Throwable assertRefusedCheaply(byte[] bytes) throws CodecException {
    WireType<Protocol> wire = wire();
    assertThatThrownBy(() -> wire.decode(bytes)).isInstanceOf(CodecException.class);
    long before = allocated();
    Throwable failure = catchThrowable(() -> wire.decode(bytes));
    assertThat(allocated() - before).isLessThan(FEW_BYTES);
    return failure;
  }

  private static long allocated() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }

  private static byte[] payload(String name, String hex) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(name.length());
    out.writeBytes(name.getBytes(UTF_8));
    out.writeBytes(HexFormat.of().parseHex(hex));
    return out.toByteArray();
  }

  private static Protocol sample(Random random, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      return new Protocol.Nest(List.of(sample(random, depth - 1), sample(random, depth - 1)));
    }
    return new Protocol.Leaf(
        "é".repeat(random.nextInt(20)),
        new byte[random.nextInt(30)],
        random.nextLong() >> random.nextInt(64),
        Optional.of(BigDecimal.valueOf(random.nextInt(), 2)),
        Map.of("k", random.nextDouble()),
        Instant.ofEpochMilli(random.nextInt()));
  }
}
