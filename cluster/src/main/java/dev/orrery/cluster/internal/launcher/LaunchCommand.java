package dev.orrery.cluster.internal.launcher;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.cluster.Launcher.Application;
import dev.orrery.cluster.internal.admin.AdminSettings;
import dev.orrery.cluster.internal.ctl.CtlCommand;
import dev.orrery.cluster.internal.membership.Membership;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.internal.settings.NodeSettings;
import dev.orrery.internal.settings.Secrets;
import dev.orrery.internal.settings.Sources;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The launcher's arguments. */
@Command(
    name = "node",
    description = "Runs one node of a cluster, until SIGTERM or Ctrl-C.",
    footer = {
      "",
      "Every setting has an environment variable, such as ORRERY_NODE_NAME,",
      "ORRERY_HOST, ORRERY_PORT, ORRERY_BUS_PORT, ORRERY_ADMIN_PORT and ORRERY_SEEDS.",
      "With 'ctl' as its first argument, this is the console's command line."
    })
public final class LaunchCommand implements Callable<Integer> {
  private final Map<String, String> environment;
  private final Application application;
  private final CommandLine commandLine;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "A HOCON file of settings. Default: $ORRERY_CONFIG.")
  private @Nullable Path file;

  @Option(names = "--check", description = "Check and print the settings, and start nothing.")
  private boolean check;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private LaunchCommand(Map<String, String> environment, Application application) {
    this.environment = environment;
    this.application = application;
    this.commandLine = new CommandLine(this);
  }

  /** Runs until the node has left, and returns the exit status. */
  public static int execute(
      String[] args, Map<String, String> environment, Application application) {
    if (args.length > 0 && args[0].equals("ctl")) {
      return CtlCommand.commandLine(environment).execute(Arrays.copyOfRange(args, 1, args.length));
    }
    return commandLine(environment, application).execute(args);
  }

  static CommandLine commandLine(Map<String, String> environment, Application application) {
    return new LaunchCommand(environment, application).commandLine;
  }

  @Override
  public Integer call() {
    try {
      Config config = new Sources(environment).read(file);
      // Before the first look-up, which reading the admin port's host may be.
      Membership.shortenDnsCaches(config);
      StopSettings stop = StopSettings.from(config);
      LogSettings log = LogSettings.from(config);
      AdminSettings admin = AdminSettings.from(config);
      if (check) {
        NodeSettings.from(config);
        ClusterSettings.from(config);
        print(config, commandLine.getOut());
        return ExitCode.OK;
      }
      Sources.launchWith(config);
      return new NodeProcess(config, stop, application).run(admin, Logs.start(log, config));
    } catch (ConfigException e) {
      commandLine.getErr().println("Cannot start: " + e.getMessage());
      return ExitCode.USAGE;
    }
  }

  private static void print(Config config, PrintWriter out) {
    for (String path : Sources.known().keySet()) {
      out.println(path + " = " + Secrets.render(path, config.getValue(path)));
    }
  }
}
