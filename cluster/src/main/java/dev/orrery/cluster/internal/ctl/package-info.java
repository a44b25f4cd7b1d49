/** The console's command line. It knows a node only by its settings and its admin port's JSON. */
@NullMarked
package dev.orrery.cluster.internal.ctl;

import org.jspecify.annotations.NullMarked;
