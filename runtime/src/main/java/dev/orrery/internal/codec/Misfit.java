package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A value does not fit its shape. On its way out it learns the innermost field that it is in. */
final class Misfit extends IOException {
  private static final long serialVersionUID = 1;

  private final boolean located;

  Misfit(String problem) {
    this(problem, null, false);
  }

  private Misfit(String problem, @Nullable Throwable cause, boolean located) {
    super(problem, cause);
    this.located = located;
  }

  static Misfit of(Exception failure) {
    return new Misfit(describe(failure), failure, false);
  }

  static Misfit at(String place, Throwable failure) {
    return failure instanceof Misfit misfit && misfit.located
        ? misfit
        : new Misfit(place + ": " + describe(failure), failure, true);
  }

  static String describe(Throwable failure) {
    return switch (failure) {
      case Misfit misfit -> String.valueOf(misfit.getMessage());
      case JsonEOFException cut -> "the payload is cut short";
      case StreamConstraintsException limit when limit.getOriginalMessage().contains("nesting") ->
          "values nest deeper than orrery.codec.max-depth";
      case JsonProcessingException malformed -> malformed.getOriginalMessage();
      default -> failure.toString();
    };
  }
}
