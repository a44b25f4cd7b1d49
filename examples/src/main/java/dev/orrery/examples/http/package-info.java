/** The small JSON server that the bank and the shop share. */
@NullMarked
package dev.orrery.examples.http;

import org.jspecify.annotations.NullMarked;
