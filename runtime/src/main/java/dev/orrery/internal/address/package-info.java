/**
 * What identifies nodes, services and names, and how that is written as bytes. Uses only the public
 * API.
 */
@NullMarked
package dev.orrery.internal.address;

import org.jspecify.annotations.NullMarked;
