/** The remote workloads on the bare clustered event bus: no codec, mailbox or resending. */
@NullMarked
package dev.orrery.benchmarks.bus;

import org.jspecify.annotations.NullMarked;
