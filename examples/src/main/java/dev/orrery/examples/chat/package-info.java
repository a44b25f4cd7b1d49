/** A chat server whose rooms span the cluster, for {@code nc} and browsers. */
@NullMarked
package dev.orrery.examples.chat;

import org.jspecify.annotations.NullMarked;
