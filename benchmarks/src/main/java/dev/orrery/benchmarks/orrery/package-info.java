/** Orrery's half of each workload, on the public API and default settings. */
@NullMarked
package dev.orrery.benchmarks.orrery;

import org.jspecify.annotations.NullMarked;
