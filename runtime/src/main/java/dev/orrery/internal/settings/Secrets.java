package dev.orrery.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import java.net.URLDecoder;
import java.util.Properties;
import java.util.regex.Pattern;

/** Keeps passwords and tokens out of whatever is printed or logged. */
public final class Secrets {
  private static final String HIDDEN = "(hidden)";
  private static final Pattern SECRET_PATH = Pattern.compile(".*(password|token)");
  private static final Pattern SECRET_IN_KEY = Pattern.compile("Key '[^']*(password|token|url)");
  private static final Pattern URL_PARAMETER = Pattern.compile("(?i)([?&;]\\w*password=)[^&]*");
  private static final Pattern URL_USER = Pattern.compile("(//[^/:?]*:)[^?]*@");

  private Secrets() {}

  /** A setting's value as it would be written, without any secret. */
  public static String render(String path, ConfigValue value) {
    if (value.unwrapped() instanceof String text && !SECRET_PATH.matcher(path).matches()) {
      return ConfigUtil.quoteString(mask(path, text));
    }
    String rendered = value.render(ConfigRenderOptions.concise());
    return rendered.equals("\"\"") ? rendered : mask(path, rendered);
  }

  /** A setting's text, without any secret. */
  public static String mask(String path, String text) {
    if (SECRET_PATH.matcher(path).matches()) {
      return HIDDEN;
    }
    String masked = URL_PARAMETER.matcher(text).replaceAll("$1" + HIDDEN);
    return URL_USER.matcher(masked).replaceAll("$1" + HIDDEN + "@");
  }

  /**
   * The JDBC URL at that path, with its parameters moved to the properties if it is PostgreSQL's.
   * That driver logs the whole of a URL that it cannot read.
   *
   * @throws ConfigException if it has a password before the host, which no driver reads
   */
  public static String jdbcUrl(Config config, String path, Properties properties) {
    String url = config.getString(path);
    if (!url.startsWith("jdbc:postgresql:")) {
      return url;
    }
    String[] parts = url.split("\\?", 2);
    if (parts[0].matches("[^/]*//[^/]*@.*") || URL_PARAMETER.matcher(parts[0]).find()) {
      throw Settings.refuse(
          config,
          path,
          "must give credentials as jdbc:postgresql://HOST/DATABASE?user=U&password=P");
    }
    for (String parameter : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      try {
        properties.setProperty(pair[0], pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8));
      } catch (IllegalArgumentException quotesTheValue) {
        throw Settings.refuse(config, path, "must write a % in its " + pair[0] + " as %25");
      }
    }
    return parts[0];
  }

  /** The parser quotes a line that lacks its "=", which it takes for one long key. */
  static ConfigException hideIn(ConfigException.Parse error) {
    return SECRET_IN_KEY.matcher(String.valueOf(error.getMessage())).find()
        ? new ConfigException.Parse(error.origin(), "write this setting as name = \"value\"")
        : error;
  }
}
