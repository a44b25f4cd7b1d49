/**
 * The admin port: probes, metrics, the console's page and the JSON behind it. A class named Reports
 * speaks for this node; a {@link dev.orrery.cluster.internal.admin.Survey} asks all members.
 */
@NullMarked
package dev.orrery.cluster.internal.admin;

import org.jspecify.annotations.NullMarked;
