package dev.orrery.cluster.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.AppenderBase;
import dev.orrery.cluster.TestCluster;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class QueuedLogTest {
  @Test
  void aStalledLogHoldsNobodyUpKeepsToItsBoundAndSaysWhatItDropped() throws InterruptedException {
    CompletableFuture<Void> flowing = new CompletableFuture<>();
    List<String> written = new ArrayList<>();
    AppenderBase<byte[]> sink =
        new AppenderBase<>() {
          @Override
          protected void append(byte[] line) {
            flowing.join();
            written.add(new JsonObject(Buffer.buffer(line)).getString("message"));
          }
        };
    sink.start();
    LoggerContext context = new LoggerContext();
    context.setMDCAdapter(new LogbackMDCAdapter());
    QueuedLog queue = new QueuedLog(new JsonLines(), sink);
    queue.setContext(context);
    queue.start();
    Logger log = context.getLogger("shop");
    log.addAppender(queue);
    String text = "x".repeat(10_000);

    for (int i = 0; i < 1_000; i++) {
      log.info(text);
    }
    flowing.complete(null);
    queue.finish(TestCluster.PATIENCE);
    log.info("last");
    queue.stop();

    long kept = written.stream().filter(text::equals).count();
    assertThat(kept).isBetween(400L, QueuedLog.LIMIT_BYTES / 10_000L + 1);
    assertThat(kept + queue.dropped()).isEqualTo(1_000);
    assertThat(written.get((int) kept)).startsWith(queue.dropped() + " lines were dropped");
    assertThat(written).hasSize((int) kept + 2).endsWith("last");
  }
}
