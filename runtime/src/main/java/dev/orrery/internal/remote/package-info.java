/**
 * This node's side of messages, calls, watches and streams that cross a link. Uses messages, the
 * registry and the codec.
 */
@NullMarked
package dev.orrery.internal.remote;

import org.jspecify.annotations.NullMarked;
