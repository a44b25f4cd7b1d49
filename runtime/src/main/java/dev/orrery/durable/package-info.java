/**
 * Services whose state outlives their process: each stores events in a {@link
 * dev.orrery.durable.Journal} and recovers from them. Built on the public API of {@code
 * dev.orrery}, the journal's storage and the codec's type rules.
 */
@NullMarked
package dev.orrery.durable;

import org.jspecify.annotations.NullMarked;
