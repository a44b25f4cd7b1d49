/** The half of each workload that all contenders share: its messages, sizes, timing and check. */
@NullMarked
package dev.orrery.benchmarks.load;

import org.jspecify.annotations.NullMarked;
