/** Channels and their readers. Uses messages, dispatch and the registry. */
@NullMarked
package dev.orrery.internal.channel;

import org.jspecify.annotations.NullMarked;
