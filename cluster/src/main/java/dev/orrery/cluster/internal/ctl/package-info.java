/** The console's command line. It knows a node only through the JSON of its admin port. */
@NullMarked
package dev.orrery.cluster.internal.ctl;

import org.jspecify.annotations.NullMarked;
