/**
 * A node on manual time, and probes that let a test see what services send. Failed expectations are
 * plain {@link java.lang.AssertionError}s, so it works with any test framework.
 */
@NullMarked
package dev.orrery.testkit;

import org.jspecify.annotations.NullMarked;
