package dev.orrery.drills.streams;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Streams between processes with heaps of 256 MiB. */
class StreamDrill {
  private static final int GIGABYTE_OF_BLOCKS = 16_384;
  private static final int FLAT_MIB = 16;

  @Test
  void aGigabyteFlowsToASlowReaderAndOnlyALinksEndOrAnOlderPeerStopsAStream() {
    try (Lab lab = Lab.loopback("streams", "a", "b", "old")) {
      NodeProcess writer = lab.start("a", Launch.of(StreamNode.class));
      NodeProcess reader = lab.start("b", Launch.of(StreamNode.class));
      NodeProcess old = lab.start("old", Launch.of(OlderNode.class).onRelease());
      for (NodeProcess node : List.of(writer, reader, old)) {
        await().atMost(PATIENCE).until(() -> node.awaitReady().ask("members").equals("3"));
      }

      assertThat(writer.ask("copy a old 1")).contains("UNENCODABLE", "older release", "a stream");
      assertThat(writer.ask("ping old")).isEqualTo("pong");
      old.kill();

      IntSummaryStatistics writersHeap = new IntSummaryStatistics();
      IntSummaryStatistics readersHeap = new IntSummaryStatistics();
      List<Long> callMillis = new ArrayList<>();
      assertThat(reader.ask("copy a b " + GIGABYTE_OF_BLOCKS)).isEqualTo("begun");
      await()
          .atMost(PATIENCE.multipliedBy(2))
          .pollInterval(Duration.ofSeconds(1))
          .until(
              () -> {
                long start = System.nanoTime();
                assertThat(reader.ask("ping a")).isEqualTo("pong");
                callMillis.add((System.nanoTime() - start) / 1_000_000);
                writersHeap.accept(Integer.parseInt(writer.ask("heap")));
                readersHeap.accept(Integer.parseInt(reader.ask("heap")));
                return !reader.ask("outcome").equals("reading");
              });
      System.out.printf(
          "MiB of heap: writer %s, reader %s; ms for calls: %s%n",
          writersHeap, readersHeap, callMillis);
      assertThat(reader.ask("outcome")).isEqualTo("whole");
      assertThat(reader.ask("read")).isEqualTo("" + GIGABYTE_OF_BLOCKS);
      assertThat(callMillis).hasSizeGreaterThan(2);
      assertThat(writersHeap.getMax() - writersHeap.getMin()).isLessThan(FLAT_MIB);
      assertThat(readersHeap.getMax() - readersHeap.getMin()).isLessThan(FLAT_MIB);

      assertThat(reader.ask("copy a b " + Integer.MAX_VALUE)).isEqualTo("begun");
      await().atMost(PATIENCE).until(() -> writer.ask("writing").equals("1"));
      reader.freeze();
      await().atMost(PATIENCE).until(() -> writer.ask("writing").equals("0"));
      reader.thaw();
      await().atMost(PATIENCE).until(() -> reader.ask("outcome").equals("UNREACHABLE"));
    }
  }
}
