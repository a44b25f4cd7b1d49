import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Describes the settings of each reference.conf to IDEs, in Spring Boot's format. */
final class Metadata {
  public static void main(String[] args) throws IOException {
    List<Map<String, Object>> properties =
        ConfigFactory.parseResources("reference.conf").withOnlyPath("orrery").entrySet().stream()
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
    String description = String.join("", value.origin().comments()).strip();
    return Map.of(
        "name", name, "type", type, "description", description, "defaultValue", value.unwrapped());
  }
}
