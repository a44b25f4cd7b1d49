/** What has happened on this node, kept for operators. It uses no other part of the cluster. */
@NullMarked
package dev.orrery.cluster.internal.history;

import org.jspecify.annotations.NullMarked;
