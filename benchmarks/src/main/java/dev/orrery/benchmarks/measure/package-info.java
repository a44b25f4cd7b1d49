/** What is measured and how: workloads, rounds, units, processes. It uses no other package here. */
@NullMarked
package dev.orrery.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
