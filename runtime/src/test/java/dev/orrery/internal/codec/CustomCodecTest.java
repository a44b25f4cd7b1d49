package dev.orrery.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Codec;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of several codecs is used. */
class CustomCodecTest {
  interface Pet {
    String name();
  }

  interface Feline extends Pet {}

  record Cat(String name) implements Feline {}

  record Dog(String name) implements Pet {}

  record Home(Cat cat, List<Dog> dogs, String address) {}

  sealed interface Visitor extends Pet {
    record Fox(String name) implements Visitor {}
  }

  /** Marks the name with its own, so that a test sees which codec ran. */
  private static <P extends Pet> Codec<P> marking(String mark, Function<String, P> make) {
    return new Codec<>() {
      @Override
      public byte[] encode(P pet) {
        return (mark + ":" + pet.name()).getBytes(UTF_8);
      }

      @Override
      public P decode(byte[] bytes) {
        return make.apply(new String(bytes, UTF_8));
      }
    };
  }

  private static Codec<? extends Pet> ofFamily(String mark, Class<? extends Pet> type) {
    if (type.isInterface()) {
      throw new IllegalArgumentException("only classes");
    }
    return marking(
        mark,
        name ->
            type == Cat.class
                ? new Cat(name)
                : type == Dog.class ? new Dog(name) : new Visitor.Fox(name));
  }

  private static <T> T trip(Codecs codecs, Class<T> type, T value) throws CodecException {
    return codecs.of(type).decode(codecs.of(type).encode(value));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theMostSpecificCodecWinsInWhateverOrderTheyCame(boolean classFirst) throws Exception {
    Codecs codecs = Wires.codecs();
    List<Runnable> steps =
        List.of(
            () -> codecs.table().register(Cat.class, marking("cat", Cat::new)),
            () -> codecs.table().register(Pet.class, marking("pet", Dog::new)));
    (classFirst ? steps : steps.reversed()).forEach(Runnable::run);

    assertThat(trip(codecs, Cat.class, new Cat("a"))).isEqualTo(new Cat("cat:a"));
    assertThat(trip(codecs, Dog.class, new Dog("b"))).isEqualTo(new Dog("pet:b"));
    byte[] throughANarrowedHandle = codecs.of(Cat.class).encode(new Cat("c"));
    assertThat(codecs.of(Pet.class).decode(throughANarrowedHandle)).isEqualTo(new Cat("cat:c"));
  }

  @Test
  void whatASenderEncodedWithTheWiderCodecIsStillRead() throws Exception {
    Codecs codecs = Wires.codecs();
    codecs.table().register(Pet.class, marking("pet", Cat::new));
    codecs.table().register(Cat.class, marking("cat", Cat::new));
    byte[] bytes = codecs.of(Pet.class).encode(new Cat("a"));
    assertThat(codecs.of(Cat.class).decode(bytes)).isEqualTo(new Cat("pet:a"));
  }

  @Test
  void aFamilyCoversProtocolsFieldsAndVariantsAndTheNearestWins() throws Exception {
    Codecs codecs = Wires.codecs();
    codecs.table().registerFamily(Feline.class, type -> marking("feline", Cat::new));
    codecs.table().registerFamily(Pet.class, type -> ofFamily("pet", type));

    assertThat(trip(codecs, Dog.class, new Dog("a"))).isEqualTo(new Dog("pet:a"));
    assertThat(trip(codecs, Home.class, new Home(new Cat("a"), List.of(new Dog("b")), "c")))
        .isEqualTo(new Home(new Cat("feline:a"), List.of(new Dog("pet:b")), "c"));
    assertThat(trip(codecs, Visitor.class, new Visitor.Fox("a")))
        .isEqualTo(new Visitor.Fox("pet:a"));
    assertThatThrownBy(() -> codecs.of(Pet.class)).hasMessageContainingAll("Pet", "only classes");
  }

  @Test
  void aClassesOwnCodecBeatsItsFamilyAndNeitherMayComeLate() throws Exception {
    Codecs codecs = Wires.codecs();
    codecs.table().register(Cat.class, marking("cat", Cat::new));
    codecs.table().registerFamily(Pet.class, type -> ofFamily("pet", type));
    assertThat(trip(codecs, Cat.class, new Cat("a"))).isEqualTo(new Cat("cat:a"));

    trip(codecs, Dog.class, new Dog("a"));
    assertThatThrownBy(() -> codecs.table().registerFamily(Pet.class, type -> null))
        .hasMessageContaining("Dog has already been encoded");
  }
}
