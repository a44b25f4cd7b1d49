/** What Orrery's other modules need of a journal, and applications do not. */
@NullMarked
package dev.orrery.internal.durable;

import org.jspecify.annotations.NullMarked;
