/** A tour of a three-node cluster that checks what it shows. */
@NullMarked
package dev.orrery.examples.demo;

import org.jspecify.annotations.NullMarked;
