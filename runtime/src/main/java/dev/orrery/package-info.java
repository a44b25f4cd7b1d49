/**
 * The vocabulary: services, handles, replies and the node that runs them.
 *
 * <p>Only {@link dev.orrery.Service} and {@link dev.orrery.Codec} are for applications to
 * implement; the other interfaces may gain methods. No argument may be null.
 */
@NullMarked
package dev.orrery;

import org.jspecify.annotations.NullMarked;
