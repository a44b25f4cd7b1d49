package dev.orrery.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The database of a lab: a PostgreSQL that every node reaches even in a partition, or a SQLite file
 * where none is installed.
 */
public final class DrillDatabase implements AutoCloseable {
  private static final String OWNER = "postgres";

  private final Lab lab;
  private final Optional<Path> programs = findPrograms();
  private final Path data;
  private Process server;
  private Process standby;
  private int runs;

  public DrillDatabase(Lab lab) throws Exception {
    this.lab = lab;
    data = Files.createTempDirectory("orrery-drill");
    if (!isPostgres()) {
      System.err.println("PostgreSQL is not installed, so this drill runs on SQLite.");
      return;
    }
    Files.setOwner(
        data, data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(OWNER));
    Process initdb =
        lab.startServer(
            "initdb",
            OWNER,
            program("initdb"),
            "-D",
            data.toString(),
            "-EUTF8",
            "--no-locale",
            "-N");
    assertThat(initdb.waitFor()).as("initdb; see " + lab.directory()).isZero();
    Files.writeString(
        data.resolve("pg_hba.conf"), "host all all samenet trust\n", StandardOpenOption.APPEND);
    start();
  }

  public boolean isPostgres() {
    return programs.isPresent();
  }

  public String url() {
    return isPostgres()
        ? "jdbc:postgresql://" + lab.serverHost() + "/postgres?user=" + OWNER
        : "jdbc:sqlite:" + lab.directory().resolve("bank.db");
  }

  public void start() {
    String run = "postgres-" + ++runs;
    String folder = data.toString();
    server =
        lab.startServer(
            run, OWNER, program("postgres"), "-D", folder, "-k", folder, "-h", lab.serverHost());
    Path log = lab.directory().resolve(run + ".log");
    await()
        .atMost(NodeProcess.PATIENCE)
        .until(() -> Files.readString(log).contains("ready to accept connections"));
  }

  /** Ends the server with no checkpoint, so that it starts again as after a crash. */
  public void crash() throws IOException {
    String pid = Files.readAllLines(data.resolve("postmaster.pid")).getFirst();
    new ProcessBuilder("sh", "-c", "kill -s QUIT " + Long.parseLong(pid)).start().onExit().join();
    server.onExit().join();
  }

  /** Starts a read-only copy that follows this server. */
  public void startStandby(int port) throws InterruptedException {
    // A backup leaves out what is named so, and it is deleted with the rest.
    String folder = data.resolve("pgsql_tmp_standby").toString();
    Process copy =
        lab.startServer(
            "basebackup",
            OWNER,
            program("pg_basebackup"),
            "-h",
            data.toString(),
            "-D",
            folder,
            "-RN",
            "-cfast");
    assertThat(copy.waitFor()).as("pg_basebackup; see " + lab.directory()).isZero();
    standby =
        lab.startServer(
            "standby",
            OWNER,
            program("postgres"),
            "-D",
            folder,
            "-k",
            folder,
            "-h",
            lab.serverHost(),
            "-p",
            "" + port);
    Path log = lab.directory().resolve("standby.log");
    await()
        .atMost(NodeProcess.PATIENCE)
        .until(() -> Files.readString(log).contains("ready to accept"));
  }

  private String program(String name) {
    return programs.orElseThrow().resolve(name).toString();
  }

  private static Optional<Path> findPrograms() {
    return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
        .flatMap(Stream::of)
        .map(version -> version.toPath().resolve("bin"))
        .filter(bin -> Files.isExecutable(bin.resolve("postgres")))
        .max(Comparator.naturalOrder());
  }

  @Override
  public void close() throws IOException {
    if (standby != null) {
      standby.destroy();
      standby.onExit().join();
    }
    if (server != null && server.isAlive()) {
      crash();
    }
    try (Stream<Path> files = Files.walk(data)) {
      for (Path file : files.toList().reversed()) {
        Files.delete(file);
      }
    }
  }
}
