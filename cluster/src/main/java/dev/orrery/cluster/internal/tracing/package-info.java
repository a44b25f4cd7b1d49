/** The runtime's tracing hook, on OpenTelemetry. No other internal package needs that library. */
@NullMarked
package dev.orrery.cluster.internal.tracing;

import org.jspecify.annotations.NullMarked;
