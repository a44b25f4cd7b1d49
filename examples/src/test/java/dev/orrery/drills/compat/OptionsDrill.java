package dev.orrery.drills.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import dev.orrery.cluster.internal.ctl.CtlCommand;
import dev.orrery.cluster.internal.launcher.LaunchCommand;
import dev.orrery.internal.settings.Sources;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** What an operator could set or type in the last release, which is asked for the list itself. */
class OptionsDrill {
  private static final String INTERNAL = "dev.orrery.cluster.internal.";

  @AutoClose private final ReleaseClasses release;

  OptionsDrill() throws Exception {
    release = new ReleaseClasses();
  }

  @Test
  void everySettingKeepsItsDefault() {
    Map<String, String> then = defaults(release);

    assertThat(then).containsKeys("orrery.node.workers", "orrery.cluster.seeds");
    assertThat(defaults(getClass().getClassLoader())).containsAllEntriesOf(then);
  }

  @Test
  void everySettingKeepsItsVariable() throws Exception {
    Method variable =
        release.loadClass(INTERNAL + "settings.Sources").getMethod("variable", String.class);

    for (String path : defaults(release).keySet()) {
      String name = (String) variable.invoke(null, path);
      assertThat(new Sources(Map.of(name, "12345")).read(null).getValue(path).render())
          .as("%s, set by %s", path, name)
          .contains("12345");
    }
  }

  @Test
  void theLauncherKeepsItsFlags() throws Exception {
    assertKeeps(release.loadClass(INTERNAL + "launcher.LaunchCommand"), LaunchCommand.class);
  }

  @Test
  void ctlKeepsItsCommandsAndFlags() throws Exception {
    assertKeeps(release.loadClass(INTERNAL + "ctl.CtlCommand"), CtlCommand.class);
  }

  private static void assertKeeps(Class<?> then, Class<?> now) {
    Set<String> promised = usage(new CommandLine(then).getCommandSpec(), "");

    assertThat(promised).anyMatch(line -> line.contains("--config"));
    assertThat(promised).isSubsetOf(usage(new CommandLine(now).getCommandSpec(), ""));
  }

  private static Map<String, String> defaults(ClassLoader classes) {
    Map<String, String> defaults = new TreeMap<>();
    ConfigFactory.parseResources(classes, "reference.conf")
        .withOnlyPath("orrery")
        .resolve()
        .entrySet()
        .forEach(e -> defaults.put(e.getKey(), e.getValue().render(ConfigRenderOptions.concise())));
    return defaults;
  }

  /** A line for each thing that a script may rely on. */
  private static Set<String> usage(CommandSpec command, String words) {
    Set<String> lines = new TreeSet<>();
    long required = command.args().stream().filter(ArgSpec::required).count();
    lines.add(words + "requires " + required + " arguments");
    for (OptionSpec option : command.options()) {
      for (String name : option.names()) {
        lines.addAll(usage(option, words + name));
      }
    }
    for (PositionalParamSpec parameter : command.positionalParameters()) {
      lines.addAll(usage(parameter, words + "parameter " + parameter.index()));
    }
    command
        .subcommands()
        .forEach((name, sub) -> lines.addAll(usage(sub.getCommandSpec(), words + name + " ")));
    return lines;
  }

  private static List<String> usage(ArgSpec argument, String name) {
    List<String> lines = new ArrayList<>();
    lines.add(name + " takes " + argument.arity() + " values, default " + argument.defaultValue());
    if (argument.completionCandidates() != null) {
      argument.completionCandidates().forEach(value -> lines.add(name + " may be " + value));
    }
    return lines;
  }
}
