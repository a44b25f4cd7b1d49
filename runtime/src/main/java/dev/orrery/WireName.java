package dev.orrery;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The name under which a protocol, variant, record field or enum constant is encoded, so that its
 * Java name can change while other nodes and stored data still use the old one.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface WireName {
  /**
   * Replaces the simple name. On a variant, a value with a dot, such as {@code "Counter.Add"}, also
   * replaces the names of the sealed interfaces above it.
   */
  String value();
}
