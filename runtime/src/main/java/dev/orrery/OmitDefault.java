package dev.orrery;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Leaves a field out of the journal while it has its default: its {@link WireDefault}, or that of
 * its Kotlin parameter. A release can then read a new field without writing it, so older nodes can
 * still read what it stores. The default must never change. Messages always carry the field.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface OmitDefault {}
