/** An application for the launcher: services, entities and a singleton behind an HTTP API. */
@NullMarked
package dev.orrery.examples.node;

import org.jspecify.annotations.NullMarked;
