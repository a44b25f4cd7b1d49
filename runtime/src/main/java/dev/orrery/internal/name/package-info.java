/**
 * The directory's listings, the routes in which messages wait for a holder, and names. Uses
 * messages.
 */
@NullMarked
package dev.orrery.internal.name;

import org.jspecify.annotations.NullMarked;
