package dev.orrery.cluster.internal.link;

import java.util.concurrent.atomic.AtomicLong;

/** A link's totals over all its epochs. Its thread writes them once a frame; any thread reads. */
final class Counters {
  final AtomicLong epochs = new AtomicLong();
  final AtomicLong messagesSent = new AtomicLong();
  final AtomicLong messagesReceived = new AtomicLong();
  final AtomicLong bytesSent = new AtomicLong();
  final AtomicLong bytesReceived = new AtomicLong();
  final AtomicLong resends = new AtomicLong();
  final AtomicLong unacknowledgedBytes = new AtomicLong();
}
