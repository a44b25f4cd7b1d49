/**
 * The inside of gates, built on the node's public API. A {@code Session} joins a {@code Socket} to
 * two services: the user's, which an {@code Inflow} feeds, and a writer, which an {@code Outflow}
 * holds back. Unless a method says otherwise, it runs on the socket's event loop.
 */
@NullMarked
package dev.orrery.internal.net;

import org.jspecify.annotations.NullMarked;
