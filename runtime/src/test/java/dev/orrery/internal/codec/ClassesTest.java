package dev.orrery.internal.codec;

import static dev.orrery.internal.codec.Wires.cross;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.orrery.WireDefault;
import dev.orrery.WireName;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Immutable classes that are not records. Kotlin's and Lombok's are in the module interop. */
@SuppressWarnings({"UnusedVariable", "FieldCanBeLocal", "ClassCanBeStatic"}) // Read by reflection.
class ClassesTest {
  abstract static sealed class Entry<T> {
    final T id;

    Entry(T id) {
      this.id = id;
    }
  }

  @WireName("Book.Credit")
  static final class Credit extends Entry<String> {
    @WireName("amount")
    private final long cents;

    @WireDefault("[\"new\"]")
    private final List<String> tags;

    private transient int cachedHash;

    Credit(List<String> tags, String id, long cents) {
      super(id);
      this.cents = cents;
      this.tags = List.copyOf(tags);
    }
  }

  @WireName("Book.Credit")
  record OldCredit(String id, long amount) {}

  static class Point {
    final int x;

    Point(int x) {
      this.x = x;
    }
  }

  record Placed(Point at) {}

  static final class Price {
    final long cents;

    Price(long euros) {
      cents = 100 * euros;
    }
  }

  static final class Counter {
    int count;
  }

  static final class Stamped {
    final String text;
    final long made = System.nanoTime();

    Stamped(String text) {
      this.text = text;
    }
  }

  static final class Only {
    static final Only INSTANCE = new Only();
  }

  final class Inner {}

  abstract static class Open {}

  static final class Trouble extends Exception {}

  @Test
  void aClassTravelsAsARecordDoesAndCanReplaceOne() throws Exception {
    Credit credit = new Credit(List.of("a"), "ada", 5);
    assertThat(cross(Credit.class, credit)).usingRecursiveComparison().isEqualTo(credit);
    assertThat(cross(Credit.class, credit, Entry.class))
        .usingRecursiveComparison()
        .isEqualTo(credit);
    assertThat(cross(Credit.class, credit, OldCredit.class)).isEqualTo(new OldCredit("ada", 5));
    assertThat(cross(OldCredit.class, new OldCredit("bob", 7), Credit.class))
        .usingRecursiveComparison()
        .isEqualTo(new Credit(List.of("new"), "bob", 7));
  }

  @Test
  void aSubclassIsNotCutDownToTheDeclaredClass() {
    assertThatThrownBy(() -> cross(Placed.class, new Placed(new Point(1) {})))
        .hasMessageContainingAll("Placed.at", "Point was declared", "seal");
  }

  @Test
  void aConstructorThatChangesItsArgumentFailsTheMessage() {
    assertThatThrownBy(() -> cross(Price.class, new Price(3)))
        .hasMessageContainingAll("Price", "did not keep the value of cents");
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments(Counter.class, "Counter.count can change; make it final"),
        arguments(Stamped.class, "Stamped.made is not among the parameters"),
        arguments(Only.class, "Only has no fields"),
        arguments(Inner.class, "Inner is an inner class"),
        arguments(Open.class, "Open is an open abstract class"),
        arguments(Trouble.class, "Trouble extends java.lang.Exception"));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void whatCannotTravelIsRefusedWithTheClassTheFieldAndTheFix(Class<?> type, String why) {
    assertThatThrownBy(() -> Wires.codecs().of(type)).hasMessageContainingAll(why, "Node.codec");
  }
}
