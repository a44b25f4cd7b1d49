/**
 * Turns messages into bytes and back, as docs/messages.md describes. A declared type is checked
 * once and becomes a graph of {@code Shape}s, which drive Jackson's streaming CBOR. Only declared
 * types are ever instantiated: a name on the wire picks among them and never loads a class. Uses
 * only the public vocabulary and {@code address}.
 */
@NullMarked
package dev.orrery.internal.codec;

import org.jspecify.annotations.NullMarked;
