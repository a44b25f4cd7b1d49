package dev.orrery.benchmarks;

import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Workload;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** An earlier release of Orrery, as a folder of its jars and those of its libraries. */
record Baseline(Path jars, String version) {
  private static final String RUNTIME = "orrery-runtime-";

  /** Takes a folder such as {@code .ci/last-release} prints. */
  static Baseline in(Path folder) throws IOException {
    Path jars = folder.resolve("lib");
    try (DirectoryStream<Path> runtimes = Files.newDirectoryStream(jars, RUNTIME + "*.jar")) {
      for (Path jar : runtimes) {
        String name = jar.getFileName().toString();
        return new Baseline(jars, name.substring(RUNTIME.length(), name.lastIndexOf('.')));
      }
    }
    throw new NoSuchFileException(jars.resolve(RUNTIME + "*.jar").toString());
  }

  boolean runs(Workload workload) {
    // The shop is this checkout's, whatever the class path.
    return version.startsWith("0.1.") ? workload.runsOnFirstRelease() : workload != Workload.SHOP;
  }

  /** The benchmarks' jar is copied, since its manifest would bring in the jars beside it. */
  String classPath(Path scratch) throws IOException {
    Path code = Jvm.ownCode();
    if (Files.isRegularFile(code)) {
      code = Files.copy(code, scratch.resolve(code.getFileName()));
    }
    return code + File.pathSeparator + jars + File.separator + "*";
  }
}
