/** The HTTP client that deploy/drill runs in a pod. It uses nothing of Orrery. */
@NullMarked
package dev.orrery.examples.traffic;

import org.jspecify.annotations.NullMarked;
