/**
 * Joins a node to others. The interfaces here are not for applications to implement, and may gain
 * methods. No argument may be null.
 */
@NullMarked
package dev.orrery.cluster;

import org.jspecify.annotations.NullMarked;
