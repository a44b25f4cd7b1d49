/** The values behind {@code Dispatcher} and {@code Supervision}. Uses only the public API. */
@NullMarked
package dev.orrery.internal.spec;

import org.jspecify.annotations.NullMarked;
