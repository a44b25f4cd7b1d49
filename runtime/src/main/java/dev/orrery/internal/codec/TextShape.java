package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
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
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.HexFormat;
import java.util.Locale;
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
          parser(Currency.class, Currency::getInstance),
          parser(MathContext.class, MathContext::new),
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

  /** Values whose {@code toString} is not their standard text, or does not always say all. */
  private static final Map<Class<?>, TextShape> PRINTED =
      Map.ofEntries(
          printed(Locale.class, Locale::toLanguageTag, Locale::forLanguageTag),
          printed(Date.class, TextShape::dateText, text -> Date.from(Instant.parse(text))),
          printed(InetAddress.class, TextShape::addressText, TextShape::address),
          printed(
              BitSet.class,
              bits -> HexFormat.of().formatHex(bits.toByteArray()),
              text -> BitSet.valueOf(HexFormat.of().parseHex(text))));

  private final Class<?> type;
  private final Function<Object, String> printer;
  private final Function<String, ?> parser;

  private TextShape(Class<?> type, Function<Object, String> printer, Function<String, ?> parser) {
    this.type = type;
    this.printer = printer;
    this.parser = parser;
  }

  static @Nullable Shape of(Declared type) {
    Function<String, ?> parser = PARSERS.get(type.raw());
    return parser == null
        ? PRINTED.get(type.raw())
        : new TextShape(type.raw(), Object::toString, parser);
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    if (type == Date.class || type == BitSet.class) {
      budget.spendContainer(value, type);
    }
    ScalarShape.writeText(bounded(printer.apply(value)), out);
  }

  @Override
  String kind() {
    return type.getSimpleName();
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

  /** Refuses a value that would not come back equal, such as a locale with no language tag. */
  private static <T> Map.Entry<Class<?>, TextShape> printed(
      Class<T> type, Function<T, String> printer, Function<String, T> parser) {
    Function<Object, String> checked =
        value -> {
          String text = printer.apply(type.cast(value));
          if (!value.equals(parser.apply(text))) {
            throw new IllegalArgumentException(
                "this %s would come back as a plain %s, '%s'"
                    .formatted(value.getClass().getName(), type.getSimpleName(), text));
          }
          return text;
        };
    return Map.entry(type, new TextShape(type, checked, parser));
  }

  @SuppressWarnings("JavaUtilDate") // Applications have them.
  private static String dateText(Date date) {
    return Instant.ofEpochMilli(date.getTime()).toString();
  }

  private static String addressText(InetAddress address) {
    if (address instanceof Inet6Address scoped && scoped.getScopeId() != 0) {
      throw new IllegalArgumentException("an address with a scope means nothing on another host");
    }
    return NetUtil.toAddressString(address);
  }

  /** Never asks a name server. */
  private static InetAddress address(String text) {
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(text);
    if (address == null) {
      throw new IllegalArgumentException(Names.quote(text) + " is not an IP address");
    }
    return address;
  }
}
