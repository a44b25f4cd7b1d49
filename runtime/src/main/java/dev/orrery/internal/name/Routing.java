package dev.orrery.internal.name;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.timer.Timers;
import java.time.Duration;

/**
 * The terms on which messages wait for a holder on one node.
 *
 * @param buffer how many may wait for one key
 * @param longestWait how long each may
 */
public record Routing(
    NodeId node,
    Timers timers,
    Callbacks callbacks,
    Budget.Account budget,
    int buffer,
    Duration longestWait) {}
