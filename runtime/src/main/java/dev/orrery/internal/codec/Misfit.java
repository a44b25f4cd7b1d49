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
  private final boolean needsCodec;

  Misfit(String problem) {
    this(problem, null, false, false);
  }

  private Misfit(String problem, @Nullable Throwable cause, boolean located, boolean needsCodec) {
    super(problem, cause);
    this.located = located;
    this.needsCodec = needsCodec;
  }

  /** A class cannot be encoded as it is, but could be with a codec. */
  static Misfit needsCodec(String problem) {
    return new Misfit(problem, null, false, true);
  }

  static Misfit of(Throwable failure) {
    return new Misfit(describe(failure), failure, false, false);
  }

  static Misfit of(String problem, Throwable cause) {
    return new Misfit(problem + ": " + describe(cause), cause, false, false);
  }

  boolean needsCodec() {
    return needsCodec;
  }

  static Misfit at(String place, Throwable failure) {
    return failure instanceof Misfit misfit && misfit.located
        ? misfit
        : new Misfit(
            place + ": " + describe(failure),
            failure,
            true,
            failure instanceof Misfit inner && inner.needsCodec);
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
