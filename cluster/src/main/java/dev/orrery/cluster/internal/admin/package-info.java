/** The admin port: probes, metrics, the console's API and its page. Uses the clustered node. */
@NullMarked
package dev.orrery.cluster.internal.admin;

import org.jspecify.annotations.NullMarked;
