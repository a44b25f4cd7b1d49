package dev.orrery.benchmarks.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder, deleted on close. */
public record Scratch(Path folder) implements AutoCloseable {
  /** Makes one under {@code java.io.tmpdir}. */
  public static Scratch create() throws IOException {
    return new Scratch(Files.createTempDirectory("orrery-benchmark"));
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
