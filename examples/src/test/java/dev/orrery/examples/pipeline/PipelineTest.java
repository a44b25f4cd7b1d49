package dev.orrery.examples.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import dev.orrery.cluster.Cluster;
import dev.orrery.examples.siblings.Loopback;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineTest {
  @TempDir Path folder;

  @Test
  void totalsFromAnotherNodeEqualAPlainCount() throws Exception {
    // One line of many chunks, whose ends fall inside words and surrogate pairs.
    Files.writeString(folder.resolve("long.txt"), "Żółw🐢𐐀𐐁 cafe\u0301, żółw.".repeat(100_000));
    Files.writeString(folder.resolve("empty.md"), "");
    Files.writeString(
        folder.resolve("many pages.txt"),
        IntStream.range(0, 100_000)
            .mapToObj(i -> Integer.toString(i, Character.MAX_RADIX))
            .collect(Collectors.joining("\r\n")));
    List<Path> files = TextFiles.find(List.of(folder.toString(), "src"));

    List<Config> nodes = Loopback.cluster("reader", "counter");
    try (Cluster reader = Cluster.join(nodes.get(0));
        Cluster counter = Cluster.join(nodes.get(1))) {
      Counter.start(reader.node());
      Counter.start(counter.node());
      Map<String, Long> counts = Feeder.count(reader.node(), List.of("counter", "reader"), files);
      assertThat(counts).isEqualTo(PlainCount.of(files));
      assertThat(counts.get("cafe\u0301")).isEqualTo(100_000);
    }
  }

  @Test
  void thePlainCountIgnoresCaseAndPunctuation() throws Exception {
    Path file = Files.writeString(folder.resolve("a.txt"), "\ufeffTo be, or not TO-be");
    assertThat(PlainCount.of(List.of(file)))
        .isEqualTo(Map.of("to", 2L, "be", 2L, "or", 1L, "not", 1L));
  }

  @Test
  void inputThatCannotBeCountedIsNamed() throws Exception {
    assertThatThrownBy(() -> TextFiles.find(List.of("lost.txt"))).hasMessageContaining("lost.txt");
    assertThatThrownBy(() -> TextFiles.find(List.of(folder.toString())))
        .hasMessageContaining("no text files");
    Path latin = Files.write(folder.resolve("latin.txt"), new byte[] {'a', (byte) 0xe9, 'b'});
    assertThatThrownBy(() -> PlainCount.of(List.of(latin)))
        .hasMessageContainingAll("latin.txt", "not UTF-8");
    Path endless = Files.writeString(folder.resolve("endless.txt"), "a".repeat(100_000));
    assertThatThrownBy(() -> PlainCount.of(List.of(endless)))
        .hasMessageContainingAll("endless.txt", "a word of over");
  }
}
