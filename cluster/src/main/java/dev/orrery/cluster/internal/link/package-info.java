/**
 * One reliable, ordered stream to each member, over a transport that may drop, repeat and reorder
 * frames. It is a state machine with no thread, clock or socket of its own; docs/wire-format.md
 * describes its frames. Uses membership's profiles and the runtime's network seam.
 */
@NullMarked
package dev.orrery.cluster.internal.link;

import org.jspecify.annotations.NullMarked;
