package dev.orrery.cluster.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.orrery.cluster.internal.directory.Directory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

/** Runs Jazzer on the frame decoder, for {@code -Dfuzz.seconds} or else 20. */
public class FrameFuzzDrill {
  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Jazzer keeps the time.
  void noBytesCrashHangOrExhaustALink() throws Exception {
    Path directory = Files.createDirectories(Path.of("target", "fuzz")).toAbsolutePath();
    Path log = directory.resolve("jazzer.log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + FrameFuzzDrill.class.getName(),
                "--instrumentation_includes=dev.orrery.**",
                "-seed=1",
                "-timeout=20",
                "-max_total_time=" + Integer.getInteger("fuzz.seconds", 20))
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor()).as("Jazzer's verdict; see %s", log).isZero();
    } finally {
      jazzer.destroyForcibly();
    }
    assertThat(Files.readString(log)).containsPattern("Done \\d{3,} runs");
  }

  public static void fuzzerInitialize() {
    ((Logger) LoggerFactory.getLogger("dev.orrery")).setLevel(Level.OFF);
  }

  /** Gives a node some frames: raw, or with the right prefix, or with the whole header right. */
  public static void fuzzerTestOneInput(FuzzedDataProvider data) {
    Victim victim = new Victim();
    new Directory(victim.pair.b.links).attach(victim.pair.b);
    while (data.remainingBytes() > 0) {
      int shape = data.consumeInt(0, 3);
      byte[] bytes = data.consumeBytes(data.consumeInt(0, 2048));
      switch (shape) {
        case 0 -> victim.take(bytes);
        case 1 -> victim.takeBody(bytes);
        case 2 -> {
          byte[] frame = victim.frame(bytes);
          System.arraycopy(bytes, 0, frame, Frame.PREFIX_BYTES, bytes.length);
          victim.take(frame);
        }
        default -> victim.pair.pass(Duration.ofMillis(100));
      }
    }
    victim.pair.settle();
  }
}
