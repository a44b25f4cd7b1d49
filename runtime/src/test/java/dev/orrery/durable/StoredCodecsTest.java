package dev.orrery.durable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Codec;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Events and states with classes that only a codec can store. */
class StoredCodecsTest extends OnEachDatabase {
  record Add(String rule, Reply<String> all) {}

  record Author(String name) {}

  record RuleAdded(Pattern rule, Author by) {}

  record Rules(List<Pattern> all) {}

  private static final DurableType<Add, RuleAdded, Rules> TYPE =
      DurableType.of(Key.of("rules", Add.class), RuleAdded.class, Rules.class).snapshotEvery(2);
  private static final Codec<Pattern> PATTERNS = asText(Pattern::pattern, Pattern::compile);

  private static final class Filter implements DurableService<Add, RuleAdded, Rules> {
    @Override
    public Rules initial() {
      return new Rules(new ArrayList<>());
    }

    @Override
    public Rules apply(Rules rules, RuleAdded event) {
      rules.all.add(event.rule);
      return rules;
    }

    @Override
    public void receive(DurableContext<Add, RuleAdded, Rules> context, Add add) {
      RuleAdded event = new RuleAdded(Pattern.compile(add.rule), new Author("ada"));
      add.all.complete(context.persist(event).all.toString());
    }
  }

  private static <T> Codec<T> asText(Function<T, String> print, Function<String, T> parse) {
    return new Codec<>() {
      @Override
      public byte[] encode(T value) {
        return print.apply(value).getBytes(UTF_8);
      }

      @Override
      public T decode(byte[] bytes) {
        return parse.apply(new String(bytes, UTF_8));
      }
    };
  }

  /** Each rule goes to a new instance, which must recover first. */
  private String add(Journal journal, String rule) {
    Handle<Add> filter = node.spawn(journal.spec(TYPE, "spam", Filter::new));
    try {
      return filter.<String>call(reply -> new Add(rule, reply));
    } finally {
      node.stop(filter).toCompletableFuture().join();
    }
  }

  @Test
  void aNodesCodecStoresWhatJsonCannotAndNothingElse() throws Exception {
    node.codec(Pattern.class, PATTERNS);
    node.codec(Author.class, asText(Author::name, Author::new));
    Journal journal = open();
    add(journal, "a+");
    add(journal, "b+");

    assertThat(add(journal, "c+")).isEqualTo("[a+, b+, c+]");
    assertThat(database.column("SELECT payload FROM orrery_events WHERE sequence = 1"))
        .containsExactly("{\"rule\":\"YSs=\",\"by\":{\"name\":\"ada\"}}");
    assertThat(database.column("SELECT payload FROM orrery_snapshots"))
        .containsExactly("{\"all\":[\"YSs=\",\"Yis=\"]}");
  }

  @Test
  void aJournalTakesCodecsOfItsOwnAndNamesTheOneThatItLacks() {
    Journal journal = open();
    assertThatThrownBy(() -> add(journal, "a+")).hasMessageContainingAll("RuleAdded.rule", "codec");
    journal.codec(Pattern.class, PATTERNS);
    assertThat(add(journal, "b+")).isEqualTo("[b+]");

    Journal reader = open();
    assertThatThrownBy(() -> reader.read(TYPE, 0, 10)).hasMessageContaining("Journal.codec");
    reader.codec(Pattern.class, PATTERNS);
    assertThat(reader.read(TYPE, 0, 10).getFirst().event().rule()).hasToString("b+");
    StoredTypes.check(TYPE, folder.resolve("rules.conf"), reader);
    assertThat(folder.resolve("rules.conf")).content().contains("codec");
  }
}
