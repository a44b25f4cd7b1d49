/**
 * What every handle shares: letters, calls, watchers and dead letters. Uses mailboxes, timers and
 * dispatch, and knows nothing of services.
 */
@NullMarked
package dev.orrery.internal.message;

import org.jspecify.annotations.NullMarked;
