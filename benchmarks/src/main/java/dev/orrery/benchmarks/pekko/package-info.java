/** Pekko's half of each workload, on the classic API and Artery TCP. */
@NullMarked
package dev.orrery.benchmarks.pekko;

import org.jspecify.annotations.NullMarked;
