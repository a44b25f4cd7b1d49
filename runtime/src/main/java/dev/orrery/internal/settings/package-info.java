/** Reads and checks the settings. Uses nothing else of Orrery. */
@NullMarked
package dev.orrery.internal.settings;

import org.jspecify.annotations.NullMarked;
