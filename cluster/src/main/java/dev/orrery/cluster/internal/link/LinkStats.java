package dev.orrery.cluster.internal.link;

import dev.orrery.cluster.internal.membership.Profile;

/**
 * The link to one member at one moment. Totals run over all its epochs.
 *
 * @param epochs how often it has come up
 * @param resends frames that were sent again
 * @param queuedBytes what counts against {@code orrery.cluster.link.outbox}
 * @param unacknowledgedBytes what counts against {@code orrery.cluster.link.window}
 */
public record LinkStats(
    Profile member,
    LinkState state,
    long epochs,
    long messagesSent,
    long messagesReceived,
    long bytesSent,
    long bytesReceived,
    long resends,
    long queuedBytes,
    long unacknowledgedBytes) {}
