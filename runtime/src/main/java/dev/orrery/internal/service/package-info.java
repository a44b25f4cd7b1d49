/**
 * A running service: its turn, lifecycle, supervision, children, timers, stash and tasks. Uses
 * messages and the registry.
 */
@NullMarked
package dev.orrery.internal.service;

import org.jspecify.annotations.NullMarked;
