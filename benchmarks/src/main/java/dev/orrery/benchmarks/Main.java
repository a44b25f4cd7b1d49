package dev.orrery.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  @Option(names = "--forks", paramLabel = "N", description = "Repeats each in N fresh JVMs.")
  int forks = 1;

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
      description = "Runs nothing, and reports what --json printed earlier.")
  List<Path> saved = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  private final CommandLine commandLine;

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
    if (chart != null && !Files.isDirectory(chart.toAbsolutePath().resolveSibling(""))) {
      throw new ParameterException(commandLine, "There is no folder for the chart " + chart);
    }
    Results results = saved.isEmpty() ? run() : read();
    commandLine.getOut().println(json ? new Json().of(results) : Table.of(results));
    if (chart != null) {
      Files.writeString(chart, Chart.of(results));
    }
    return results.failures().isEmpty() ? 0 : 1;
  }

  private Results run() throws IOException, InterruptedException {
    if (forks < 1) {
      throw new ParameterException(commandLine, "--forks must be 1 or more, not " + forks);
    }
    if (workloads.stream().noneMatch(w -> contenders.stream().anyMatch(w::includes))) {
      throw new ParameterException(commandLine, contenders + " takes no part in " + workloads);
    }
    Set<Workload> possible = EnumSet.copyOf(workloads);
    List<String> skipped = new ArrayList<>();
    if (Postgres.url().isEmpty() && possible.removeIf(Workload::needsPostgres)) {
      if (commandLine.getParseResult().hasMatchedOption("--only")) {
        throw new ParameterException(commandLine, Postgres.MISSING);
      }
      skipped.add("Skipped, as " + Postgres.MISSING);
    }
    return new Runner(effort, flags)
        .run(possible, contenders, forks)
        .and(new Results(skipped, List.of(), List.of()));
  }

  private Results read() {
    var results = new Results(List.of(), List.of(), List.of());
    for (Path file : saved) {
      try {
        results = results.and(new Json().results(file));
      } catch (IOException e) {
        throw new ParameterException(commandLine, "Cannot read " + file + ": " + e.getMessage(), e);
      }
    }
    return results;
  }
}
