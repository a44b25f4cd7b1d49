/** The entry point of the examples. Each has a package of its own and uses only the public API. */
@NullMarked
package dev.orrery.examples;

import org.jspecify.annotations.NullMarked;
