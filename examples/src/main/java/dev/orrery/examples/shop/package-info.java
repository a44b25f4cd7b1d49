/** A shop: plain state, history, durable messages, a read model, a subscription and erasure. */
@NullMarked
package dev.orrery.examples.shop;

import org.jspecify.annotations.NullMarked;
