package dev.orrery;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The value of a field when the sender's version of the record or class lacks it. Without this, a
 * missing field is an error unless it is an {@code Optional}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface WireDefault {
  /**
   * The text itself for a string, enum, time, UUID or big number; otherwise JSON, such as {@code
   * 0}, {@code true} or {@code []}. A value that does not fit the field refuses the whole type.
   */
  String value();
}
