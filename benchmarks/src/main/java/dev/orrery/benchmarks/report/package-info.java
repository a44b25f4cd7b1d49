/** Turns samples into a table, JSON and a chart. It uses only the measure package. */
@NullMarked
package dev.orrery.benchmarks.report;

import org.jspecify.annotations.NullMarked;
