/** The many-writer, one-reader list that a service's messages wait in. Uses nothing else. */
@NullMarked
package dev.orrery.internal.mailbox;

import org.jspecify.annotations.NullMarked;
