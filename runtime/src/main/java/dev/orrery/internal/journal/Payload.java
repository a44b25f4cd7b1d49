package dev.orrery.internal.journal;

/** An event or message as it is stored: its stable name and its fields. */
public record Payload(String name, String json) {}
