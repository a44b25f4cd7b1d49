/** The console's command line, as {@code examples/run ctl}. */
@NullMarked
package dev.orrery.examples.ctl;

import org.jspecify.annotations.NullMarked;
