package dev.orrery.cluster.internal.ctl;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about a node's journal. Picocli fills their fields. */
final class JournalCommands {
  private JournalCommands() {}

  static CommandLine addTo(CommandLine commandLine, CtlCommand ctl) {
    Runnable projections =
        () -> ctl.print(ctl.request("GET", "journal", Map.of()), JournalDisplay::projections);
    Runnable parked =
        () -> ctl.print(ctl.request("GET", "journal", Map.of()), JournalDisplay::parked);
    return commandLine
        .addSubcommand(new Events(ctl))
        .addSubcommand(
            plain(
                "projections", "List projections and subscriptions, with their lag.", projections))
        .addSubcommand(new Projection(ctl))
        .addSubcommand(
            plain("parked", "List the durable messages that wait for an operator.", parked))
        .addSubcommand(new Unpark(ctl));
  }

  private static CommandLine plain(String name, String description, Runnable action) {
    CommandLine.Model.CommandSpec spec =
        CommandLine.Model.CommandSpec.wrapWithoutInspection(action).name(name);
    spec.usageMessage().description(description);
    return new CommandLine(spec);
  }

  private static String word(Enum<?> action) {
    return action.name().toLowerCase(Locale.ROOT);
  }

  static final class Which {
    @Option(
        names = "--journal",
        paramLabel = "N",
        description = "Which one, from 1, if the node uses several.")
    private @Nullable String number;

    Map<String, String> and(Map<String, String> parameters) {
      Map<String, String> all = new HashMap<>(parameters);
      if (number != null) {
        all.put("journal", number);
      }
      return all;
    }
  }

  @Command(name = "events", description = "Print the stored events of one durable service.")
  static final class Events implements Runnable {
    private final CtlCommand ctl;
    @Mixin Which journal = new Which();

    @Parameters(index = "0", paramLabel = "TYPE")
    String type = "";

    @Parameters(index = "1", paramLabel = "ID")
    String id = "";

    @Option(
        names = "--from",
        paramLabel = "N",
        description = "The number of the first. Default: 1.")
    String from = "1";

    @Option(names = "--limit", paramLabel = "N", description = "Up to 1000. Default: 100.")
    String limit = "100";

    Events(CtlCommand ctl) {
      this.ctl = ctl;
    }

    @Override
    public void run() {
      Map<String, String> query = Map.of("type", type, "id", id, "from", from, "limit", limit);
      ctl.print(ctl.request("GET", "events", journal.and(query)), JournalDisplay::events);
    }
  }

  @Command(
      name = "projection",
      description = "Pause, resume or rebuild one, or skip its failing event. Needs the token.")
  static final class Projection implements Runnable {
    enum Action {
      PAUSE,
      RESUME,
      REBUILD,
      SKIP
    }

    private final CtlCommand ctl;
    @Mixin Which journal = new Which();

    @Parameters(index = "0", paramLabel = "pause|resume|rebuild|skip")
    Action action = Action.PAUSE;

    @Parameters(index = "1", paramLabel = "NAME")
    String name = "";

    Projection(CtlCommand ctl) {
      this.ctl = ctl;
    }

    @Override
    public void run() {
      Map<String, String> query = Map.of("name", name, "action", word(action));
      ctl.print(ctl.request("POST", "projection", journal.and(query)), JournalDisplay::projection);
    }
  }

  @Command(name = "unpark", description = "Retry or discard a parked message. Needs the token.")
  static final class Unpark implements Runnable {
    enum Fate {
      RETRY,
      DISCARD
    }

    private final CtlCommand ctl;
    @Mixin Which journal = new Which();

    @Parameters(index = "0", paramLabel = "retry|discard")
    Fate action = Fate.RETRY;

    @Parameters(index = "1", paramLabel = "ID")
    String id = "";

    Unpark(CtlCommand ctl) {
      this.ctl = ctl;
    }

    @Override
    public void run() {
      Map<String, String> query = Map.of("id", id, "action", word(action));
      ctl.print(ctl.request("POST", "parked", journal.and(query)), JournalDisplay::unparked);
    }
  }
}
