/** The auto-configuration. Uses only Orrery's public API. */
@NullMarked
package dev.orrery.spring.internal;

import org.jspecify.annotations.NullMarked;
