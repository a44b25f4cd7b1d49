package dev.orrery.drills.compat.app;

import dev.orrery.WireDefault;
import dev.orrery.WireName;
import java.math.BigDecimal;
import java.math.BigInteger;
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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** The events of a {@link Diary}, which between them hold each kind of value that can be stored. */
public sealed interface Entry {
  record Numbers(
      boolean yes,
      byte tiny,
      short small,
      int number,
      long large,
      float single,
      double fraction,
      double infinite,
      BigDecimal price,
      BigInteger huge)
      implements Entry {}

  @WireName("Words")
  record Text(
      @WireName("line") String text,
      @WireDefault("none") String absent,
      char letter,
      UUID id,
      URI link)
      implements Entry {}

  record Times(
      Instant instant,
      Duration duration,
      Period period,
      LocalDate date,
      LocalTime time,
      LocalDateTime local,
      OffsetTime offsetTime,
      OffsetDateTime offset,
      ZonedDateTime zoned,
      ZoneId zone,
      ZoneOffset ahead,
      Year year,
      YearMonth month,
      MonthDay day,
      DayOfWeek weekday)
      implements Entry {}

  record Containers(
      List<Entry> nested,
      Set<Mark> marks,
      Map<UUID, List<Long>> byId,
      SortedMap<String, Integer> sorted,
      Optional<String> some,
      Optional<String> none,
      OptionalInt count,
      OptionalLong size,
      OptionalDouble share)
      implements Entry {}

  @SuppressWarnings("ArrayRecordComponent") // Only its text is compared.
  record Raw(byte[] bytes, int[] numbers) implements Entry {
    @Override
    public String toString() {
      return Arrays.toString(bytes) + Arrays.toString(numbers);
    }
  }

  enum Mark implements Entry {
    STAR,
    CROSS
  }

  record Reminded(String name) implements Entry {}

  /** The entry that has this number in every diary. */
  static Entry numbered(long number) {
    int n = (int) number;
    UUID id = new UUID(-n, n);
    return switch (n % 6) {
      case 0 ->
          new Numbers(
              true,
              Byte.MIN_VALUE,
              Short.MAX_VALUE,
              -n,
              Long.MAX_VALUE - n,
              0.1f,
              n / 7.0,
              Double.NEGATIVE_INFINITY,
              new BigDecimal(n + ".500"),
              BigInteger.TEN.pow(30 + n));
      case 1 ->
          new Text(
              n + " \"é€😀\" \\ '\t\0", null, 'ß', id, URI.create("https://example.org/a%20b"));
      case 2 -> times(Instant.ofEpochSecond(1_700_000_000L + n, 123_456_789));
      case 3 ->
          new Containers(
              List.of(numbered(n - 2), Mark.CROSS),
              Set.of(Mark.STAR),
              Map.of(id, List.of(number)),
              new TreeMap<>(Map.of("b", n, "a", 0)),
              Optional.of(""),
              Optional.empty(),
              OptionalInt.of(n),
              OptionalLong.empty(),
              OptionalDouble.of(-0.25));
      case 4 -> new Raw(new byte[] {0, -1, (byte) n}, new int[] {n, -n});
      default -> Mark.STAR;
    };
  }

  private static Times times(Instant instant) {
    ZonedDateTime at = instant.atZone(ZoneId.of("Europe/Paris"));
    return new Times(
        instant,
        Duration.between(instant, Instant.EPOCH),
        Period.of(1, -2, 3),
        at.toLocalDate(),
        at.toLocalTime(),
        at.toLocalDateTime(),
        OffsetTime.from(at),
        at.toOffsetDateTime(),
        at,
        at.getZone(),
        at.getOffset(),
        Year.from(at),
        YearMonth.from(at),
        MonthDay.from(at),
        at.getDayOfWeek());
  }
}
