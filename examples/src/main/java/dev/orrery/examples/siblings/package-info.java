/** Lets one command start a cluster of several processes. It uses no other example. */
@NullMarked
package dev.orrery.examples.siblings;

import org.jspecify.annotations.NullMarked;
