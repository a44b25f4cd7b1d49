package dev.orrery.internal.codec;

import static dev.orrery.internal.codec.Wires.cross;
import static dev.orrery.internal.codec.Wires.handle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Handle;
import dev.orrery.Reply;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.InetAddress;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings("ArrayRecordComponent") // Arrays are among the types under test.
class RoundTripTest {
  sealed interface Shop {
    record Open() implements Shop {}

    sealed interface Users extends Shop {
      record Get(String id) implements Users {}
    }

    sealed interface Orders extends Shop {
      record Get(long id) implements Orders {}
    }

    enum Signal implements Shop {
      PAUSE,
      LOUD {
        @Override
        public String toString() {
          return "!";
        }
      }
    }

    record Batch(List<Shop> all) implements Shop {}
  }

  record Scalars(
      boolean a, byte b, short c, char d, int e, long f, float g, double h, String i, Long j) {}

  record Point(int x, int y) {}

  record Tree(String label, List<Tree> children, Optional<Tree> favourite) {}

  record Pair<A, B>(A first, List<? extends B> rest) {}

  sealed interface Result<T> {
    record Ok<V>(V value) implements Result<V> {}

    record Failed<V>(String why) implements Result<V> {}
  }

  record Generic(Pair<Point, Pair<Long, UUID>> pair, Result<Point> ok, Result<Point> failed) {}

  record Containers(
      Set<String> set, Map<Point, List<Long>> map, SortedMap<String, Integer> sorted) {}

  record Special(
      InetAddress address,
      EnumSet<DayOfWeek> set,
      EnumMap<DayOfWeek, Integer> map,
      LinkedList<String> list) {}

  record Nulls(String text, Point point, List<String> list, Optional<Long> a, OptionalInt b) {}

  record Arrayed(byte[] bytes, long[] longs, Point[][] points) {}

  record Handles(Handle<Shop> whole, Handle<? super Shop.Users> part, Handle<?> any) {}

  record Asks(Reply<List<Point>> list, Reply<Optional<Shop>> optional, Reply<Asks> again) {}

  @SuppressWarnings("JdkObsolete") // Applications have them.
  static Stream<Object> plainValues() {
    ZonedDateTime zoned = ZonedDateTime.parse("2024-10-27T02:30+01:00[Europe/Berlin]");
    return Stream.of(
        "",
        "zażółć 🪐\n\0".repeat(3000),
        "hi\ud83d",
        "\udc00\ud83d\ude00\ud83d".repeat(3000),
        new Containers(Set.of("\ud83d", "?"), Map.of(), new TreeMap<>(Map.of("\ude00", 1))),
        Currency.getInstance("PLN"),
        Locale.forLanguageTag("sr-Latn-RS"),
        Locale.ROOT,
        MathContext.DECIMAL64,
        Date.from(Instant.ofEpochMilli(-1)),
        BitSet.valueOf(new long[] {5, 1}),
        new Special(
            InetAddress.getLoopbackAddress(),
            EnumSet.of(DayOfWeek.MONDAY),
            new EnumMap<>(Map.of(DayOfWeek.SUNDAY, 7)),
            new LinkedList<>(List.of("a"))),
        Long.MIN_VALUE,
        Double.NaN,
        -0.0f,
        DayOfWeek.FRIDAY,
        new BigDecimal("-1.500"),
        BigInteger.TEN.pow(40).negate(),
        new UUID(1, -1),
        URI.create("urn:a:b"),
        Instant.MIN,
        Instant.MAX,
        Duration.ofNanos(-1),
        LocalDate.MAX,
        LocalTime.NOON,
        LocalDateTime.MIN,
        OffsetDateTime.MAX,
        OffsetTime.MIN,
        MonthDay.of(2, 29),
        Period.of(1, -2, 3),
        Year.of(-5),
        YearMonth.of(10_000, 1),
        ZoneOffset.ofHours(2),
        zoned,
        new Tree(
            "root",
            List.of(new Tree("leaf", List.of(), Optional.empty())),
            Optional.of(new Tree("best", List.of(), Optional.empty()))),
        new Generic(
            new Pair<>(new Point(1, 2), List.of(new Pair<>(3L, List.of(new UUID(4, 5))))),
            new Result.Ok<>(new Point(6, 7)),
            new Result.Failed<>("no")),
        new Nulls(null, null, Arrays.asList("a", null), Optional.of(1L), OptionalInt.of(2)));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("plainValues")
  @SuppressWarnings("unchecked")
  void aValueArrivesEqual(Object value) throws Exception {
    assertThat(cross((Class<Object>) value.getClass(), value)).isEqualTo(value);
  }

  @Property(seed = "1", tries = 300)
  void scalarsKeepEveryBit(
      @ForAll boolean a,
      @ForAll byte b,
      @ForAll short c,
      @ForAll char d,
      @ForAll int e,
      @ForAll long f,
      @ForAll String text)
      throws Exception {
    Scalars sent =
        new Scalars(a, b, c, d, e, f, Float.intBitsToFloat(e), Double.longBitsToDouble(f), text, f);
    assertThat(cross(Scalars.class, sent)).isEqualTo(sent);
  }

  @Test
  void everyVariantOfNestedSealedInterfacesArrives() throws Exception {
    List<Shop> all =
        List.of(
            new Shop.Open(),
            new Shop.Users.Get("ann"),
            new Shop.Orders.Get(7),
            Shop.Signal.PAUSE,
            Shop.Signal.LOUD);
    for (Shop message : all) {
      assertThat(cross(Shop.class, message)).isEqualTo(message);
    }
    assertThat(cross(Shop.class, new Shop.Batch(all))).isEqualTo(new Shop.Batch(all));
  }

  @Test
  void whatANarrowedHandleEncodesIsReadAsTheWholeProtocol() throws Exception {
    Shop.Users.Get get = new Shop.Users.Get("ann");
    assertThat(cross(Shop.Users.class, get, Shop.class)).isEqualTo(get);
    assertThat(cross(Shop.Users.Get.class, get, Shop.class)).isEqualTo(get);
    assertThat(cross(Shop.Signal.class, Shop.Signal.LOUD, Shop.class)).isEqualTo(Shop.Signal.LOUD);
  }

  @Test
  void collectionsArriveEqualAndImmutable() throws Exception {
    Containers sent =
        new Containers(
            Set.of("a", "b"), Map.of(new Point(1, 2), List.of(3L)), new TreeMap<>(Map.of("k", 1)));
    Containers read = cross(Containers.class, sent);
    assertThat(read).isEqualTo(sent);
    assertThat(read.set()).isUnmodifiable();
    assertThat(read.map()).isUnmodifiable();
    assertThat(read.sorted()).isUnmodifiable();
    assertThat(read.map().get(new Point(1, 2))).isUnmodifiable();
  }

  @Test
  void arraysAndZonesArrive() throws Exception {
    Arrayed sent = new Arrayed(new byte[300_000], new long[] {-1}, new Point[][] {{null}, {}});
    assertThat(cross(Arrayed.class, sent)).usingRecursiveComparison().isEqualTo(sent);
    assertThat(cross(byte[].class, new byte[] {1, 2})).containsExactly(1, 2);
    assertThat(cross(byte[].class, new byte[0])).isEmpty();
    assertThat(cross(ZoneId.class, ZoneId.of("Asia/Tokyo"))).isEqualTo(ZoneId.of("Asia/Tokyo"));
  }

  @Test
  @SuppressWarnings("NullOptional") // That mistake is what this is about.
  void aNullOptionalArrivesEmpty() throws Exception {
    assertThat(cross(Nulls.class, new Nulls(null, null, null, null, null)))
        .isEqualTo(new Nulls(null, null, null, Optional.empty(), OptionalInt.empty()));
  }

  @Test
  void aHandleTakesItsProtocolFromItsField() throws Exception {
    Handles read = cross(Handles.class, new Handles(handle("a"), handle("b"), handle("c")));
    assertThat(read).hasToString("Handles[whole=a as Shop, part=b as Users, any=c as Object]");
  }

  @Test
  void aReplyTakesItsAnswerFromItsField() throws Exception {
    Asks read = cross(Asks.class, new Asks(reply(), reply(), reply()));
    assertAnswers(read.list(), List.of(new Point(1, 2)));
    assertAnswers(read.optional(), Optional.of(new Shop.Orders.Get(1)));
    assertAnswers(read.optional(), Optional.empty());
    assertAnswers(read.again(), new Asks(null, null, null));
  }

  @Test
  void messagesOfEverySizeFollowEachOtherThroughTheSameBuffers() throws Exception {
    WireType<Shop> wire = Wires.codecs().of(Shop.class);
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      List<Shop> all = new ArrayList<>();
      for (int left = random.nextInt(40); left > 0; left--) {
        all.add(new Shop.Orders.Get(random.nextLong()));
        all.add(new Shop.Users.Get("aż🪐".repeat(random.nextInt(1 << random.nextInt(12)))));
      }
      assertThat(wire.decode(wire.encode(new Shop.Batch(all)))).isEqualTo(new Shop.Batch(all));
    }
  }

  @Test
  void aFailedEncodingLeavesNothingInTheNext() throws Exception {
    WireType<Tree> wire = Wires.codecs().of(Tree.class);
    List<Tree> circle = new ArrayList<>();
    circle.add(new Tree("endless", circle, Optional.empty()));
    assertThatThrownBy(() -> wire.encode(circle.getFirst()))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("max-depth");
    Tree whole = new Tree("whole", List.of(), Optional.empty());
    assertThat(wire.decode(wire.encode(whole))).isEqualTo(whole);
  }

  @Test
  void manyVirtualThreadsShareOneWireType() throws Exception {
    WireType<Shop> wire = Wires.codecs().of(Shop.class);
    List<Shop> sent =
        IntStream.range(0, 5000).<Shop>mapToObj(i -> new Shop.Users.Get("user " + i)).toList();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Callable<Shop>> trips =
          sent.stream().<Callable<Shop>>map(m -> () -> wire.decode(wire.encode(m))).toList();
      assertThat(threads.invokeAll(trips).stream().map(Future::resultNow).toList()).isEqualTo(sent);
    }
  }

  private static <R> Reply<R> reply() {
    return new Wires.Answering<>(null);
  }

  private static <R> void assertAnswers(Reply<R> reply, R answer) throws CodecException {
    WireType<R> wire = ((Wires.Answering<R>) reply).answer();
    assertThat(wire.decode(wire.encode(answer))).isEqualTo(answer);
  }
}
