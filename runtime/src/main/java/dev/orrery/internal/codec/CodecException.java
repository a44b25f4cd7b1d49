package dev.orrery.internal.codec;

import org.jspecify.annotations.Nullable;

/** A type cannot travel, or one value cannot be written or read. The message says why. */
public final class CodecException extends Exception {
  private static final long serialVersionUID = 1;

  public CodecException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
