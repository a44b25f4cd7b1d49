package dev.orrery.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.typesafe.config.ConfigException;
import dev.orrery.Codec;
import dev.orrery.Handle;
import dev.orrery.Reply;
import dev.orrery.WireDefault;
import dev.orrery.WireName;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Types that cannot travel, and the custom codecs that let them. */
class RefusalTest {
  record Anything(Map<String, Object> values) {}

  record Box<T>(T content) {}

  record Wild(List<?> items) {}

  record Task(Runnable work) {}

  sealed interface Deep {
    record Fine() implements Deep {}

    record Run(Optional<Task> task) implements Deep {}
  }

  sealed interface Leaky {
    non-sealed interface Hole extends Leaky {}
  }

  record ViaHandle(Handle<Deep> next) {}

  record ViaReply(Reply<Box<Object>> reply) {}

  record Nothing(Void value) {}

  record Twice(Optional<Optional<String>> value) {}

  record Growing<T>(Optional<Growing<List<T>>> next) {}

  record Grows(Growing<String> start) {}

  record BadDefault(@WireDefault("ten") int count) {}

  record SameName(int a, @WireName("a") int b) {}

  sealed interface Clash {
    record A() implements Clash {}

    @WireName("A")
    record B() implements Clash {}
  }

  record Sorted(SortedSet<String> names) {}

  record Filter(Pattern pattern) {}

  record Greeting(Locale locale) {}

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments(Object.class, "Object does not say what to decode"),
        arguments(Anything.class, "Anything.values: Object"),
        arguments(Box.class, "Box<T>.content: the type variable or wildcard T"),
        arguments(Wild.class, "Wild.items: the type variable or wildcard ?"),
        arguments(Deep.class, "Task.work: Runnable is an open interface"),
        arguments(Leaky.class, "Hole is an open interface"),
        arguments(ViaHandle.class, "Task.work"),
        arguments(ViaReply.class, "Box<Object>.content"),
        arguments(Nothing.class, "Nothing.value: Void has no value"),
        arguments(Twice.class, "Twice.value"),
        arguments(Grows.class, "nest deeper"),
        arguments(BadDefault.class, "@WireDefault of RefusalTest.BadDefault.count"),
        arguments(SameName.class, "SameName.b: another field is also named a"),
        arguments(Clash.class, "are both named RefusalTest.Clash.A"),
        arguments(Filter.class, "Filter.pattern: Pattern is not a known value of the JDK"));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void aTypeThatCannotTravelIsRefusedBeforeItsFirstMessage(Class<?> protocol, String why) {
    assertThatThrownBy(() -> Wires.codecs().of(protocol))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining(why);
  }

  @Test
  void aComparatorIsRefusedAndNotDropped() {
    Sorted backwards = new Sorted(new TreeSet<>(Comparator.reverseOrder()));
    assertThatThrownBy(() -> Wires.cross(Sorted.class, backwards))
        .hasMessageContaining("Sorted.names: a comparator cannot travel");
  }

  @Test
  void aLimitOutOfRangeNamesItsSetting() {
    assertThatThrownBy(() -> Wires.codecs("orrery.codec.max-depth = 0"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("orrery.codec.max-depth");
  }

  @Test
  void aCodecServesItsProtocolAndThePartsOfIt() throws Exception {
    Codecs codecs = Wires.codecs();
    WireType<Deep.Fine> obtainedEarlier = codecs.of(Deep.Fine.class);
    codecs
        .table()
        .register(
            Deep.class,
            new Codec<>() {
              @Override
              public byte[] encode(Deep message) throws IOException {
                if (message instanceof Deep.Run) {
                  throw new IOException("not today");
                }
                return new byte[] {42};
              }

              @Override
              public Deep decode(byte[] bytes) {
                return new Deep.Fine();
              }
            });
    byte[] bytes = obtainedEarlier.encode(new Deep.Fine());
    assertThat(bytes).endsWith(42);
    assertThat(codecs.of(Deep.class).decode(bytes)).isEqualTo(new Deep.Fine());
    assertThatThrownBy(() -> codecs.of(Deep.class).encode(new Deep.Run(Optional.empty())))
        .isInstanceOf(CodecException.class)
        .hasRootCauseMessage("not today");
  }

  @Test
  void aCodecServesFieldsAndCannotChangeOnceUsed() throws Exception {
    Codec<Locale> tags =
        new Codec<>() {
          @Override
          public byte[] encode(Locale locale) {
            return locale.toLanguageTag().getBytes(UTF_8);
          }

          @Override
          public Locale decode(byte[] bytes) {
            return Locale.forLanguageTag(new String(bytes, UTF_8));
          }
        };
    Codecs codecs = Wires.codecs();
    codecs.table().register(Locale.class, tags);
    WireType<Greeting> wire = codecs.of(Greeting.class);
    assertThat(wire.decode(wire.encode(new Greeting(Locale.UK))).locale()).isEqualTo(Locale.UK);
    assertThatThrownBy(() -> codecs.table().register(Locale.class, tags))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("Locale has already been encoded");
  }
}
