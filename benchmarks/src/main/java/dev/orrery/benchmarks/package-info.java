/** The command line, and the running of each contender in JVMs of its own. */
@NullMarked
package dev.orrery.benchmarks;

import org.jspecify.annotations.NullMarked;
