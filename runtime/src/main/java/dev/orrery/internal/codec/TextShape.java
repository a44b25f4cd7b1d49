package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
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
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** JDK values that travel as their standard text. */
final class TextShape extends Shape {
  /** Parsing a big number takes time that grows with the square of its length. */
  private static final int MAX_LENGTH = 8192;

  private static final Map<Class<?>, Function<String, ?>> PARSERS =
      Map.ofEntries(
          parser(BigDecimal.class, BigDecimal::new),
          parser(BigInteger.class, BigInteger::new),
          parser(UUID.class, UUID::fromString),
          parser(URI.class, URI::create),
          parser(Duration.class, Duration::parse),
          parser(LocalDate.class, LocalDate::parse),
          parser(LocalDateTime.class, LocalDateTime::parse),
          parser(LocalTime.class, LocalTime::parse),
          parser(MonthDay.class, MonthDay::parse),
          parser(OffsetDateTime.class, OffsetDateTime::parse),
          parser(OffsetTime.class, OffsetTime::parse),
          parser(Period.class, Period::parse),
          parser(Year.class, text -> Year.of(Integer.parseInt(text))),
          parser(YearMonth.class, TextShape::yearMonth),
          parser(ZonedDateTime.class, ZonedDateTime::parse),
          parser(ZoneId.class, ZoneId::of),
          parser(ZoneOffset.class, ZoneOffset::of));

  private final Function<String, ?> parser;

  private TextShape(Function<String, ?> parser) {
    this.parser = parser;
  }

  static @Nullable Shape of(Declared type) {
    Function<String, ?> parser = PARSERS.get(type.raw());
    return parser == null ? null : new TextShape(parser);
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    out.writeString(bounded(value.toString()));
  }

  @Override
  Object read(JsonParser in, Budget budget) throws IOException {
    return parser.apply(bounded(ScalarShape.text(in)));
  }

  @Override
  boolean isText() {
    return true;
  }

  static String bounded(String text) throws Misfit {
    if (text.length() > MAX_LENGTH) {
      throw new Misfit("the value is longer than " + MAX_LENGTH + " characters");
    }
    return text;
  }

  /** {@code YearMonth.parse} refuses what {@code toString} gives for a year past 9999. */
  private static YearMonth yearMonth(String text) {
    int dash = text.lastIndexOf('-');
    return YearMonth.of(
        Integer.parseInt(text.substring(0, dash)), Integer.parseInt(text.substring(dash + 1)));
  }

  private static <T> Map.Entry<Class<?>, Function<String, ?>> parser(
      Class<T> type, Function<String, T> parser) {
    return Map.entry(type, parser);
  }
}
