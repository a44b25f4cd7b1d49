package dev.orrery.examples.demo;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.examples.siblings.Siblings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Starts two {@link Planet}s and the {@link Tour}, each a JVM, and ends as the tour does. */
public final class Demo {
  private Demo() {}

  /** Exits with 0 only if every check of the tour held. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length > 0) {
      System.err.println("Usage: examples/run demo\nIt takes no arguments.");
      System.exit(2);
    }
    Path folder = Files.createTempDirectory("orrery-demo");
    var siblings = new Siblings("-Xmx512m", "-XX:+UseSerialGC");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(siblings, folder)));

    Config shared =
        ConfigFactory.parseMap(
            Map.of(
                // All that the three need to find each other, and to agree on who hosts what.
                "orrery.cluster.arbiter",
                "jdbc:sqlite:" + folder.resolve("cluster.db").toUri(),
                "orrery.durable.url",
                "jdbc:sqlite:" + folder.resolve("journal.db").toUri(),
                // The driver unpacks a library, which a killed process cannot delete.
                "org.sqlite.tmpdir",
                folder.toString(),
                // The tour itself says what the nodes would warn of: that one of them has died.
                "LOG_LEVEL",
                System.getenv().getOrDefault("LOG_LEVEL", "ERROR")));

    System.out.println("Starting three JVMs: earth, mars and venus. You are on earth.");
    siblings.start(Planet.class, named("mars", shared));
    siblings.start(Planet.class, named("venus", shared));
    System.exit(siblings.start(Tour.class, named("earth", shared)).waitFor());
  }

  private static Config named(String name, Config shared) {
    return ConfigFactory.parseMap(Map.of("orrery.node.name", name)).withFallback(shared);
  }

  private static void cleanUp(Siblings siblings, Path folder) {
    siblings.close();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
      Files.delete(folder);
    } catch (IOException e) {
      System.err.println("Could not delete " + folder + ": " + e);
    }
  }
}
