package dev.orrery.cluster.internal.ctl;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.typesafe.config.ConfigException;
import dev.orrery.internal.settings.Sources;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The console's commands. */
@Command(
    name = "ctl",
    description = "Looks into a running cluster through one node's admin port.",
    synopsisSubcommandLabel = "COMMAND",
    sortOptions = false)
public final class CtlCommand {
  private static final String SERVICE = "A name, an id such as 12, or a handle such as n1/12.";
  private static final String LIMIT = "Up to 1000. Default: 100.";
  private static final Pattern HANDLE = Pattern.compile("(?:(.+)/)?(\\d{1,18})");

  enum By {
    BACKLOG,
    BUSY
  }

  private final Sources sources;
  private final CommandLine commandLine;

  @Option(
      names = {"-u", "--url"},
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description = {
        "The admin port: a port, HOST:PORT or a URL.",
        "Default: $ORRERY_ADMIN_PORT, or else 8558."
      })
  private @Nullable String url;

  @Option(
      names = {"-n", "--node"},
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "The member to ask. Default: the one with that admin port.")
  private @Nullable String node;

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON, for scripts.")
  private boolean json;

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      scope = ScopeType.INHERIT,
      description = "Default: $ORRERY_ADMIN_TOKEN, which other users cannot see.")
  private @Nullable String token;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "Default: $ORRERY_ADMIN_TOKEN_FILE.")
  private @Nullable Path tokenFile;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "A node's settings, for its admin port and token. Default: $ORRERY_CONFIG.")
  private @Nullable Path file;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private CtlCommand(Map<String, String> environment) {
    sources = new Sources(environment);
    commandLine = JournalCommands.addTo(new CommandLine(this), this);
  }

  /** A command line for one execution. */
  public static CommandLine commandLine(Map<String, String> environment) {
    return new CtlCommand(environment)
        .commandLine
        .setCaseInsensitiveEnumValuesAllowed(true)
        // A service's name may start with @.
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (!(failure instanceof CtlException || failure instanceof ConfigException)) {
                throw failure;
              }
              command.getErr().println(Table.printable(String.valueOf(failure.getMessage())));
              return failure instanceof ConfigException ? ExitCode.USAGE : ExitCode.SOFTWARE;
            });
  }

  @Command(description = "Say whether the cluster is well, and what is wrong, worst first.")
  void health() {
    print(request("GET", "health", Map.of()), ClusterDisplay::health);
  }

  @Command(description = "Find services on all nodes, and where an entity lives.")
  void search(
      @Parameters(
              paramLabel = "TEXT",
              description = "Part of a name, type or class; an id; a handle; or TYPE/ID.")
          String text,
      @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = LIMIT)
          String limit) {
    print(request("GET", "search", Map.of("text", text, "limit", limit)), ClusterDisplay::search);
  }

  @Command(description = "Show where an entity lives, or why it lives nowhere.")
  void entity(
      @Parameters(paramLabel = "TYPE") String type, @Parameters(paramLabel = "ID") String id) {
    print(request("GET", "entity", Map.of("type", type, "id", id)), ClusterDisplay::entity);
  }

  @Command(description = "Show which types of service and message take the time, on all nodes.")
  void types(
      @Option(
              names = "--minutes",
              paramLabel = "N",
              defaultValue = "5",
              description = "Over the last 1 to 10. Default: 5.")
          String minutes) {
    print(request("GET", "types", Map.of("minutes", minutes)), ClusterDisplay::types);
  }

  @Command(description = "List joins, crashes, take-overs, restarts and more, with their causes.")
  void history(
      @Option(
              names = "--kinds",
              paramLabel = "KIND,...",
              defaultValue = "",
              description = "Only these, such as down,restarted.")
          String kinds,
      @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = LIMIT)
          String limit) {
    print(
        request("GET", "history", Map.of("kinds", kinds, "limit", limit)), ClusterDisplay::history);
  }

  @Command(description = "List the members.")
  void members() {
    print(request("GET", "members", Map.of()), Display::members);
  }

  @Command(description = "List a node's services, a page at a time.")
  void services(
      @Parameters(
              paramLabel = "TEXT",
              arity = "0..1",
              defaultValue = "",
              description = "Only those with this in their name or protocol.")
          String contains,
      @Option(
              names = "--after",
              paramLabel = "ID",
              defaultValue = "0",
              description = "Start after this id.")
          String after,
      @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = LIMIT)
          String limit) {
    Map<String, String> query = Map.of("contains", contains, "after", after, "limit", limit);
    print(request("GET", "services", query), Display::services);
  }

  @Command(description = "List a node's busiest services.")
  void top(
      @Option(
              names = "--by",
              paramLabel = "backlog|busy",
              defaultValue = "backlog",
              description = "Default: backlog.")
          By by,
      @Option(
              names = "--limit",
              paramLabel = "N",
              defaultValue = "20",
              description = "Up to 1000. Default: 20.")
          String limit) {
    Map<String, String> query = Map.of("by", by.name().toLowerCase(Locale.ROOT), "limit", limit);
    print(request("GET", "top", query), Display::services);
  }

  @Command(description = "Show a service's tasks and calls, and its stack if stuck.")
  void service(@Parameters(paramLabel = "SERVICE", description = SERVICE) String service) {
    print(request("GET", "service", identify(service)), Display::service);
  }

  @Command(
      name = "dead-letters",
      description = "Show a node's latest dead letters, and its totals.")
  void deadLetters(
      @Option(names = "--grouped", description = "Those of all nodes, with the alike as one.")
          boolean grouped) {
    if (grouped) {
      print(request("GET", "dead-letter-groups", Map.of()), ClusterDisplay::deadLetters);
    } else {
      print(request("GET", "dead-letters", Map.of()), Display::deadLetters);
    }
  }

  @Command(description = "Show where singletons and shards are.")
  void shards() {
    print(request("GET", "shards", Map.of()), Display::shards);
  }

  @Command(description = "Stop a service. Needs the token.")
  void stop(@Parameters(paramLabel = "SERVICE", description = SERVICE) String service) {
    print(request("POST", "stop", identify(service)), Display::stopped);
  }

  @Command(description = "Make a node unready and move its shards. Needs the token.")
  void drain(
      @Parameters(paramLabel = "NODE", arity = "0..1", description = "The same as --node.")
          @Nullable String member) {
    JsonNode answer;
    do {
      // The node waits a while before each answer, and the hand-over has its own deadlines.
      answer = request("POST", "drain", member == null ? Map.of() : Map.of("node", member));
    } while (!answer.path("drained").asBoolean(true));
    print(answer, Display::drained);
  }

  @Command(description = "Print the token that ctl would use, for the web page.")
  void token() {
    String secret = new Connection(sources.read(file)).client(url, token, tokenFile).token();
    if (secret.isEmpty()) {
      throw new CtlException("Neither orrery.admin.token nor orrery.admin.token-file is set");
    }
    print(TextNode.valueOf(secret), (display, text) -> display.line(text.asText()));
  }

  /**
   * An entity's name, such as account/7, looks like a handle; only a member's name makes it one.
   */
  private Map<String, String> identify(String service) {
    Matcher handle = HANDLE.matcher(service);
    if (service.startsWith("name:")) {
      return Map.of("name", service.substring("name:".length()));
    } else if (handle.matches() && handle.group(1) == null) {
      return Map.of("id", service);
    } else if (handle.matches()
        && request("GET", "members", Map.of()).findValuesAsText("name").contains(handle.group(1))) {
      return Map.of("node", handle.group(1), "id", handle.group(2));
    }
    return Map.of("name", service);
  }

  JsonNode request(String method, String topic, Map<String, String> parameters) {
    Map<String, String> query = new HashMap<>(parameters);
    if (node != null && !query.computeIfAbsent("node", key -> node).equals(node)) {
      throw new CtlException("--node says " + node + ", but the command says " + query.get("node"));
    }
    return new Connection(sources.read(file))
        .client(url, token, tokenFile)
        .request(method, topic, query);
  }

  void print(JsonNode answer, BiConsumer<Display, JsonNode> forPeople) {
    if (json) {
      commandLine.getOut().println(ascii(answer));
    } else {
      forPeople.accept(new Display(commandLine.getOut()), answer);
    }
    commandLine.getOut().flush();
  }

  /** With escapes, so that it is right whatever the terminal's encoding. */
  private static String ascii(JsonNode answer) {
    try {
      return JsonMapper.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .enable(SerializationFeature.INDENT_OUTPUT)
          .build()
          .writeValueAsString(answer);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
