/**
 * A whole cluster in a unit test, on simulated time, which replays exactly from a seed. Failures
 * are plain {@link java.lang.AssertionError}s, so it works with any test framework.
 */
@NullMarked
package dev.orrery.cluster.testkit;

import org.jspecify.annotations.NullMarked;
