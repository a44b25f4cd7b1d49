/**
 * Assembles the parts into a node, and closes them in order. Nothing in the runtime uses it but the
 * public entry points.
 */
@NullMarked
package dev.orrery.internal.node;

import org.jspecify.annotations.NullMarked;
