package dev.orrery.spring.internal;

import com.typesafe.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;

/** Has Spring Boot print what is wrong with a setting or a library, in place of a stack. */
final class StartFailures implements FailureAnalyzer {
  @Override
  public @Nullable FailureAnalysis analyze(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String message = String.valueOf(cause.getMessage());
      if (cause instanceof Libraries.TooOld old) {
        return new FailureAnalysis(message.lines().findFirst().orElseThrow(), old.action, old);
      } else if (cause instanceof ConfigException && message.contains("orrery.")) {
        return new FailureAnalysis(message, "Correct that setting.", cause);
      }
    }
    return null;
  }
}
