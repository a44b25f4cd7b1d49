/** A word count: one node reads files and feeds channel threads on the others. */
@NullMarked
package dev.orrery.examples.pipeline;

import org.jspecify.annotations.NullMarked;
