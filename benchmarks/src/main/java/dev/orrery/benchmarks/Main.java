package dev.orrery.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Effort;
import dev.orrery.benchmarks.measure.Postgres;
import dev.orrery.benchmarks.measure.Workload;
import dev.orrery.benchmarks.report.Chart;
import dev.orrery.benchmarks.report.Json;
import dev.orrery.benchmarks.report.Results;
import dev.orrery.benchmarks.report.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command line of {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    footerHeading = "%nWorkloads:%n",
    description = "Measures Orrery beside Pekko. Exits with 1 if a workload fails its own check.")
public final class Main implements Callable<Integer> {
  enum Collector {
    G1,
    PARALLEL
  }

  @Option(names = "--only", split = ",", paramLabel = "NAME", description = "The workloads to run.")
  Set<Workload> workloads = EnumSet.allOf(Workload.class);

  @Option(
      names = "--side",
      split = ",",
      paramLabel = "NAME",
      description = "The contenders to run: ${COMPLETION-CANDIDATES}.")
  Set<Contender> contenders = EnumSet.allOf(Contender.class);

  @Option(
      names = "--effort",
      paramLabel = "LEVEL",
      description = "full (the default), brief for tuning, or smoke for the checks alone.")
  Effort effort = Effort.FULL;

  @Option(
      names = "--forks",
      paramLabel = "N",
      description = "Pools N fresh JVMs for each contender: 3, or 1 at less than full effort.")
  @Nullable Integer forks;

  @Option(
      names = "--gc",
      paramLabel = "NAME",
      description = "The collector: g1 (the default) or parallel.")
  Collector collector = Collector.G1;

  @Option(
      names = "--baseline",
      paramLabel = "FOLDER",
      description = "Also runs an earlier release, as in --baseline $(.ci/last-release).")
  @Nullable Path baseline;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "Adds each JVM's rounds to this JSON file, and reports all that it holds.")
  @Nullable Path save;

  @Option(
      names = "--jvm",
      paramLabel = "FLAG",
      description = "A flag for every measured JVM, as in --jvm=-XX:StartFlightRecording.")
  List<String> flags = new ArrayList<>();

  @Option(names = "--json", description = "Prints JSON instead of the table.")
  boolean json;

  @Option(names = "--chart", paramLabel = "FILE", description = "Also writes the ratios as SVG.")
  @Nullable Path chart;

  @Option(
      names = "--from",
      paramLabel = "FILE",
      arity = "1..*",
      description = "Runs nothing, and reports what --json or --save wrote earlier.")
  List<Path> saved = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  private final CommandLine commandLine;
  private Results results = new Results(List.of(), List.of(), List.of());

  Main(PrintWriter out) {
    commandLine = new CommandLine(this).setOut(out).setCaseInsensitiveEnumValuesAllowed(true);
    commandLine
        .getCommandSpec()
        .usageMessage()
        .footer(
            Arrays.stream(Workload.values())
                .map(workload -> "  %-20s%s".formatted(workload, workload.description()))
                .toArray(String[]::new));
  }

  /** Runs the benchmarks. */
  public static void main(String[] args) {
    System.exit(new Main(new PrintWriter(System.out, true, UTF_8)).execute(args));
  }

  int execute(String... args) {
    return commandLine.execute(args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (Path file : Arrays.asList(chart, save)) {
      if (file != null && !Files.isDirectory(file.toAbsolutePath().resolveSibling(""))) {
        throw new ParameterException(commandLine, "There is no folder for " + file);
      }
    }
    if (saved.isEmpty()) {
      run();
    } else {
      saved.forEach(this::read);
    }
    commandLine.getOut().println(json ? new Json().of(results) : Table.of(results));
    if (chart != null) {
      Files.writeString(chart, Chart.of(results));
    }
    return results.failures().isEmpty() ? 0 : 1;
  }

  private void run() throws IOException, InterruptedException {
    int repeats = requireNonNullElse(forks, effort == Effort.FULL ? 3 : 1);
    if (repeats < 1) {
      throw new ParameterException(commandLine, "--forks must be 1 or more, not " + repeats);
    }
    String gc = collector == Collector.G1 ? "-XX:+UseG1GC" : "-XX:+UseParallelGC";
    var runner = new Runner(effort, gc, flags, baseline == null ? null : release(baseline));
    if (workloads.stream().noneMatch(w -> contenders.stream().anyMatch(c -> runner.runs(w, c)))) {
      throw new ParameterException(commandLine, contenders + " takes no part in " + workloads);
    }
    if (save != null && Files.exists(save)) {
      read(save);
      if (!results.setup().contains(runner.setup())) {
        throw new ParameterException(
            commandLine,
            save + " holds " + results.setup() + ", and this run is " + runner.setup());
      }
    }
    Set<Workload> possible = EnumSet.copyOf(workloads);
    if (Postgres.url().isEmpty() && possible.removeIf(Workload::needsPostgres)) {
      if (commandLine.getParseResult().hasMatchedOption("--only")) {
        throw new ParameterException(commandLine, Postgres.MISSING);
      }
      add(
          new Results(
              List.of(runner.setup(), "Some were skipped, as " + Postgres.MISSING),
              List.of(),
              List.of()));
    }
    runner.run(possible, contenders, repeats, this::add);
  }

  private Baseline release(Path folder) {
    try {
      return Baseline.in(folder);
    } catch (IOException e) {
      throw new ParameterException(commandLine, folder + " holds no release of Orrery: " + e, e);
    }
  }

  private void add(Results more) throws IOException {
    results = results.and(more);
    if (save != null) {
      Files.writeString(save, new Json().of(results));
    }
  }

  private void read(Path file) {
    try {
      results = results.and(new Json().results(file));
    } catch (IOException e) {
      throw new ParameterException(commandLine, "Cannot read " + file + ": " + e.getMessage(), e);
    }
  }
}
