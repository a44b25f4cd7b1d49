package dev.orrery.internal.journal;

/** A state as it is stored, after the event of that number. */
public record Snapshot(long sequence, int version, String json) {}
