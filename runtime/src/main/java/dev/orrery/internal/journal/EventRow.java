package dev.orrery.internal.journal;

/** An event that was read back. */
public record EventRow(
    StreamId stream, long sequence, long offset, long storedAtMillis, Payload payload) {}
