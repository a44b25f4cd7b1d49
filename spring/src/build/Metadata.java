import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Describes the settings of each reference.conf to IDEs, in Spring Boot's format. */
final class Metadata {
  /** Without what only the launcher reads. */
  private static final Config SETTINGS =
      ConfigFactory.parseResources("reference.conf")
          .withOnlyPath("orrery")
          .withoutPath("orrery.log")
          .withoutPath("orrery.launcher.stop-timeout");

  public static void main(String[] args) throws IOException {
    List<Map<String, Object>> properties =
        SETTINGS.entrySet().stream()
            .sorted(Map.Entry.comparingByKey())
            .map(setting -> describe(setting.getKey(), setting.getValue()))
            .toList();
    Files.writeString(
        Path.of(args[0]),
        ConfigValueFactory.fromMap(Map.of("properties", properties))
            .render(ConfigRenderOptions.concise().setFormatted(true)));
  }

  private static Map<String, Object> describe(String name, ConfigValue value) {
    String type =
        switch (value.valueType()) {
          case BOOLEAN -> "java.lang.Boolean";
          case NUMBER -> "java.lang.Integer";
          case LIST -> "java.util.List<java.lang.String>";
          default -> "java.lang.String";
        };
    String description = String.join("", commentOn(name, value)).strip();
    return Map.of(
        "name", name, "type", type, "description", description, "defaultValue", value.unwrapped());
  }

  /** A comment may stand above several settings, or above their block. */
  private static List<String> commentOn(String name, ConfigValue value) {
    var block = SETTINGS.getObject(name.substring(0, name.lastIndexOf('.')));
    return block.values().stream()
        .map(ConfigValue::origin)
        .filter(it -> !it.comments().isEmpty() && it.lineNumber() <= value.origin().lineNumber())
        .max(Comparator.comparingInt(it -> it.lineNumber()))
        .orElse(block.origin())
        .comments();
  }
}
