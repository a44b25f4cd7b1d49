/**
 * The inside of gates. A {@code Session} joins a {@code Socket} to two services: the user's, which
 * an {@code Inflow} feeds, and a writer, which an {@code Outflow} holds back and whose mailbox a
 * {@code Backlog} weighs. All three draw on the connection's share of the node's budget. Unless a
 * method says otherwise, it runs on the socket's event loop.
 */
@NullMarked
package dev.orrery.internal.net;

import org.jspecify.annotations.NullMarked;
