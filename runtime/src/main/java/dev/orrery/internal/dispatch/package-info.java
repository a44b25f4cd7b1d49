/** The threads that run jobs, and how a job waits. It knows nothing of messages. */
@NullMarked
package dev.orrery.internal.dispatch;

import org.jspecify.annotations.NullMarked;
